"""What holds for any library that computes in the dtypes that it is given."""

import numpy as np

from metricparity.apis.declarations import undeclared_if
from metricparity.model.inputs import Inputs


def coarsest_float(inputs: Inputs, of_integers: str = "float64") -> str:
    """The precision of a formula that works on each array before it joins them."""
    arrays = (inputs.y_true, inputs.y_pred)
    dtypes = {array.dtype.name if array.dtype.kind == "f" else of_integers for array in arrays}
    undeclared_if("float16" in dtypes, "it computes in float16, which overflows at 65,504")
    return min(dtypes)


def require_no_wrapping(inputs: Inputs, squares: bool = True) -> None:
    """For a library that subtracts, and perhaps squares, integers as integers."""
    dtype = np.result_type(inputs.y_true, inputs.y_pred)
    if dtype.kind == "f":
        return
    errors = inputs.y_true.ravel().astype(float) - inputs.y_pred.ravel()
    largest = np.abs(errors).max() ** (2 if squares else 1)
    wraps = (dtype.kind == "u" and errors.any()) or largest > np.iinfo(dtype).max
    undeclared_if(wraps, f"it computes in {dtype}, where the errors can wrap around")
