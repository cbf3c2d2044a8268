"""What goes to a worker and what comes back."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from threading import Lock
from typing import Any

import numpy as np

from metricparity.model.inputs import Array, Inputs
from metricparity.model.values import Value

_LARGE = 20_000
"""From this many values an array travels as a file, which is some 25 times faster than JSON."""


@dataclass(frozen=True)
class Job:
    code: str
    inputs: Inputs | None = None


@dataclass(frozen=True)
class Returned:
    value: Value
    warnings: tuple[str, ...] = ()


@dataclass(frozen=True)
class Threw:
    types: tuple[str, ...]
    """The exception's class, then its base classes."""
    message: str
    modules: tuple[str, ...]
    """The top-level modules that its traceback passes through."""
    at_call: bool
    """Whether it was raised by the job's own code, as for an unknown keyword."""
    warnings: tuple[str, ...] = ()


@dataclass(frozen=True)
class Died:
    reason: str
    over_memory: bool = False


type Outcome = Returned | Threw | Died


class Shipping:
    """Encodes jobs. A large array is written once, for all the workers of a run."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._lock = Lock()
        self._written: dict[int, tuple[Array, Path]] = {}

    def requests(self, jobs: Sequence[Job]) -> Iterator[bytes]:
        for number, job in enumerate(jobs):
            request: dict[str, object] = {"code": job.code}
            if number == 0 or job.inputs is not jobs[number - 1].inputs:
                request["inputs"] = self._inputs(job.inputs) if job.inputs else {}
            yield json.dumps(request).encode() + b"\n"

    def _inputs(self, inputs: Inputs) -> dict[str, object]:
        arrays = {name: getattr(inputs, name) for name in ("y_true", "y_pred", "sample_weight")}
        return {name: None if a is None else self._array(a) for name, a in arrays.items()}

    def _array(self, array: Array) -> dict[str, object]:
        # A file could hold objects, such as sentences, only as a pickle.
        if array.size < _LARGE or array.dtype.hasobject:
            return {"dtype": array.dtype.str, "data": array.tolist()}
        with self._lock:
            if id(array) not in self._written:
                path = self._folder / f"array-{len(self._written)}.npy"
                np.save(path, array, allow_pickle=False)
                self._written[id(array)] = (array, path)
            return {"file": str(self._written[id(array)][1])}


def outcome_of(reply: dict[str, Any]) -> Outcome:
    warnings = tuple(reply["warnings"])
    if (error := reply.get("error")) is None:
        return Returned(reply["value"], warnings)
    types, modules = tuple(error["types"]), tuple(error["modules"])
    return Threw(types, error["message"], modules, error["at_call"], warnings)
