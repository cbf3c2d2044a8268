"""The order of the truth and the predictions. Swapped, precision silently becomes recall."""

import re
from collections.abc import Iterator

from metricparity.auditing.scanning.meanings import USAGES
from metricparity.auditing.scanning.sighting import Sighting
from metricparity.record import Result

_TRUTH = re.compile(r"true|truth|actual|gold|y_(test|val)|label", re.IGNORECASE)
_PREDICTED = re.compile(r"pred|logit|y_?hat", re.IGNORECASE)
_BOTH = re.compile(r"\b(y_true)\b.*\by_pred\b|\by_pred\b.*\by_true\b")


def order_notes(sighting: Sighting, source: Result, direct: Result) -> Iterator[str]:
    theirs, ours = _truth_first(source), _truth_first(direct)
    for names in sighting.input_names if theirs is not None else ():
        truth, predicted = names if theirs else names[::-1]
        if (
            _PREDICTED.search(truth)
            and _TRUTH.search(predicted)
            and not _PREDICTED.search(predicted)
        ):
            yield f"The inputs look swapped already: {truth} stands where the truth belongs."
    if None not in (theirs, ours) and theirs != ours:
        first = "the truth" if ours else "the predictions"
        yield f"Swap the inputs: {direct.library} takes {first} first."


def _truth_first(result: Result) -> bool | None:
    """The code that ran knows the exceptions to a library's rule, such as a KL divergence."""
    usage = USAGES.get(result.library)
    if usage is None or usage.truth_first is None or result.code is None:
        return None
    both = _BOTH.search(result.code)
    return bool(both[1]) if both else usage.truth_first
