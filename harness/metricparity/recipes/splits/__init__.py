"""Splits ask a library for simpler values, and then select and combine those.

Each module of this package lists its own in `SPLITS`.
"""

from importlib import import_module
from pkgutil import iter_modules

from metricparity.recipes.goal import Split

_WHOLE = Split(0, lambda goal: [goal])

SPLITS: list[Split] = sorted(
    [
        _WHOLE,
        *(s for m in iter_modules(__path__) for s in import_module(f"{__name__}.{m.name}").SPLITS),
    ],
    key=lambda split: split.cost,
)
"""In the order in which they are tried: the plainest code first."""
