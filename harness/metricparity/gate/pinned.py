"""What is kept of a result: all that a library decides, and nothing that a machine does."""

import hashlib
import json
import math
import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from functools import partial
from typing import Literal, Self

import numpy as np
from pydantic import Field, model_validator

from metricparity.adapters import ADAPTERS
from metricparity.errors import InputError
from metricparity.model.values import Bounds, Tolerance, Value
from metricparity.record import REFERENCE, CaseRecord, Number, Record, Result, RunRecord
from metricparity.reference.metrics import METRICS

type Key = tuple[str, str]
"""A case's id and a call's id. The id of an aligned call is never that of a direct one."""
type Dtype = Literal["float16", "float32", "float64"]

_INPUT_FIELDS = ("metric", "y_true", "y_pred", "dtypes", "sample_weight", "batch_size")
_SETTING = re.compile(r"(\w+)=(.*?)(?=, \w+=|\)\Z)", re.DOTALL)


class Pinned(Record):
    value: Number = None
    bounds: tuple[Number, Number] | None = None
    """In place of a value that may differ from one machine to the next."""
    raises: str | None = None
    dtype: Dtype = "float64"
    """The coarsest that the value passed through, which sets the tolerance."""
    inputs: str
    """A hash of the case's inputs, which tells an edited case from a changed library."""
    conventions: dict[str, str] = Field(default_factory=dict)
    """Where the call is declared to depart from the case's definition."""
    defects: list[str] = Field(default_factory=list)
    unexplained: bool = False
    """Whether no declaration accounts for the result, so that its conventions are unknown."""

    @model_validator(mode="after")
    def _is_whole(self) -> Self:
        if [self.value, self.bounds, self.raises].count(None) != 2:
            raise ValueError("a result has one of value, bounds and raises")
        if None in _leaves([*(self.bounds or ()), self.value or 0]):
            raise ValueError("null is no number")
        if self.bounds and _shape(self.bounds[0]) != _shape(self.bounds[1]):
            raise ValueError("the two bounds differ in shape")
        return self


@dataclass(frozen=True)
class Observed:
    """A result of today's run, with the case that it belongs to."""

    case: CaseRecord
    result: Result
    inputs: str

    @property
    def pinned(self) -> Pinned | None:
        """None if the call gave neither a value nor an error."""
        result = self.result
        if result.value is None and result.error is None:
            return None
        pinned = partial(
            Pinned,
            inputs=self.inputs,
            conventions=self._departures(),
            defects=result.defects,
            unexplained=result.verdict in ("unexplained", "unsupported"),
        )
        if result.error:
            return pinned(raises=result.error.type)
        dtype = self._dtype()
        tolerance = self._tolerance(dtype)
        rounded = partial(_each, partial(_rounded, tolerance))
        if bounds := self._bounds(tolerance):
            return pinned(bounds=(rounded(bounds.low), rounded(bounds.high)), dtype=dtype)
        return pinned(value=rounded(result.value), dtype=dtype)

    def repeats(self, old: Pinned) -> bool:
        """Whether this is the old error type, or the old value in the coarser of two dtypes."""
        result = self.result
        if old.raises or result.error:
            return bool(result.error and result.error.type == old.raises)
        low, high = old.bounds or (old.value, old.value)
        if any(isinstance(leaf, str) for leaf in _leaves([low, high])):
            if self.case.shapes is not None:
                raise InputError(
                    f"a comparison withholds the values of {self.case.id}, so a change would not "
                    "show. Save it with `compare --save-case`, and `check` that file."
                )
            return bool(result.value == low)
        # The names of the dtypes sort from coarse to fine.
        tolerance = self._tolerance(min(old.dtype, self._dtype()))
        return tolerance.matches(result.value, Bounds(low, high))

    def _tolerance(self, dtype: Dtype) -> Tolerance:
        metric = METRICS.get(self.case.metric)
        return Tolerance.of(dtype, metric.unit if metric else 1.0)

    def _dtype(self) -> Dtype:
        result, metric = self.result, METRICS.get(self.case.metric)
        adapter = ADAPTERS.get(result.library)
        api = adapter.apis.get(result.api or "") if adapter else None
        # Nothing tells in which precision a user's own function works.
        passed = {api.arithmetic if api else "float32"}
        if metric is None or metric.rounds_scores:
            passed.update(self.case.dtypes.values())
        if "float16" in passed:
            return "float16"
        narrow = "float32" in passed or any(map(_is_a_float32, _leaves(result.value)))
        return "float32" if narrow else "float64"

    def _bounds(self, tolerance: Tolerance) -> Bounds | None:
        if not self.result.bounds:
            return None
        value, bounds = self.result.value, Bounds(*self.result.bounds)
        if tolerance.matches(value, bounds):
            return bounds
        # Of a call that returns several metrics, the bounds are those of the case's metric.
        name = self.case.metric
        if isinstance(value, dict) and tolerance.matches(value.get(name), bounds):
            return Bounds({**value, name: bounds.low}, {**value, name: bounds.high})
        return None

    def _departures(self) -> dict[str, str]:
        result = self.result
        named = {c.convention for step in result.steps for c in (step, *step.also)}
        declared = conventions_in(result.definition or "")
        return {k: v for k, v in declared.items() if k in named or k in result.latent}


def conventions_in(signature: str) -> dict[str, str]:
    return {"metric": signature.partition("(")[0], **dict(_SETTING.findall(signature))}


def observations(record: RunRecord) -> Mapping[str, dict[Key, Observed]]:
    """The libraries' results, by environment."""
    # Of a user's data, a record holds only the files' hashes.
    files = sorted(record.comparison.sha256.items()) if record.comparison else []
    cases = {case.id: (case, inputs_hash(case, *files)) for case in record.cases}
    found: dict[str, dict[Key, Observed]] = {each.id: {} for each in record.environments}
    for result in record.results:
        if result.library != REFERENCE:
            case, inputs = cases[result.case]
            found[result.environment][result.case, result.call] = Observed(case, result, inputs)
    return found


def inputs_hash(case: CaseRecord, *files: tuple[str, str]) -> str:
    """Baselines hold it, so what goes into it is part of their format."""
    inputs = json.dumps([*(getattr(case, name) for name in _INPUT_FIELDS), *files], sort_keys=True)
    return hashlib.sha256(inputs.encode()).hexdigest()[:6]


def _rounded(tolerance: Tolerance, number: Value) -> Value:
    """Without the digits that machines disagree on. It moves by a third of the margin at most."""
    if not isinstance(number, float) or not math.isfinite(number):
        return number
    margin = tolerance.relative * max(abs(number), tolerance.unit)
    return (
        round(number, -math.floor(math.log10(margin / 1.5))) if margin > 1e-300 else number
    ) + 0.0


def _is_a_float32(number: Value) -> bool:
    """Whether it has just the digits of a float32. Counts and halves tell nothing."""
    if not isinstance(number, float) or not math.isfinite(number) or number.is_integer():
        return False
    fraction = math.frexp(number)[0]
    return float(np.float32(fraction)) == fraction != float(np.float16(fraction))


def _each(change: Callable[[Value], Value], value: Value) -> Value:
    if isinstance(value, dict):
        return {name: _each(change, part) for name, part in value.items()}
    return [_each(change, part) for part in value] if isinstance(value, list) else change(value)


def _shape(value: Value) -> Value:
    return _each(lambda number: 0, value)


def _leaves(value: Value) -> Iterator[Value]:
    if isinstance(value, list | dict):
        for part in value.values() if isinstance(value, dict) else value:
            yield from _leaves(part)
    else:
        yield value
