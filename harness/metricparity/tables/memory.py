"""Arrays, tensors and data frames. No library of theirs is imported."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from metricparity.errors import InputError
from metricparity.tables.table import Cells, Raw, Table


def is_frame(values: object) -> bool:
    return hasattr(type(values), "collect") or bool(_keys(values))


def _keys(frame: Any) -> list[Any]:
    """Arrow's `columns` are the arrays, and a Hugging Face data set has none."""
    return list(getattr(frame, "column_names", getattr(frame, "columns", ())))


def table_of(source: Any, title: str = "the data") -> Table:
    """A mapping of columns, or a pandas, Polars, Arrow or Hugging Face table."""
    if hasattr(type(source), "collect"):
        raise InputError("a lazy data frame holds no rows yet. Collect it, or save it as Parquet.")
    keys = list(source) if isinstance(source, Mapping) else _keys(source)
    return Table(
        title=title,
        names=[str(key) for key in keys],
        fetch=lambda positions: [raw_column(source[keys[position]]) for position in positions],
    )


def column_names(values: Any) -> list[str]:
    """Empty unless it is a data frame."""
    return list(map(str, _keys(values)))


def differ_in_index(first: Any, second: Any) -> bool:
    """Whether pandas would pair their rows otherwise than by position."""
    one, other = (getattr(values, "index", None) for values in (first, second))
    if one is None or other is None or not (hasattr(one, "isin") and hasattr(other, "isin")):
        return False
    return not one.equals(other) and bool(one.isin(other).all())


def raw_column(values: Any) -> Raw:
    if isinstance(values, list | tuple):
        return _of_items([_untensored(item) for item in values])
    array = np.asanyarray(_untensored(values))
    if (array.ndim == 1 and array.dtype.kind in "OT") or (array.ndim and np.ma.is_masked(array)):
        return _of_items(array.tolist())
    if array.dtype.name == "bfloat16":
        return np.asarray(array, np.float32)
    if array.dtype.kind == "S":
        return np.char.decode(array, errors="backslashreplace")
    return np.asarray(array)


def _of_items(items: list[Any]) -> Raw:
    numbers = all(isinstance(item, int | float | np.number | np.bool_) for item in items)
    return np.array(items) if numbers else Cells.of(list(map(_decoded, items)))


def _decoded(item: Any) -> Any:
    return item.decode(errors="backslashreplace") if isinstance(item, bytes | bytearray) else item


def _untensored(values: Any) -> Any:
    if hasattr(values, "detach"):  # PyTorch: off the graph and the GPU. NumPy has no bfloat16.
        values = values.detach().cpu()
        return (values.float() if "bfloat" in str(values.dtype) else values).numpy()
    return values.numpy() if hasattr(values, "numpy") else values
