"""Collects all that is wrong with case files, each with its file and line."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from metricparity.cases.schema import Spec
from metricparity.cases.yamlfile import Lined
from metricparity.errors import InputError, choose, quoted

_KINDS = {"string": "text", "list": "a list", "dict": "a mapping", "int": "a whole number"}


@dataclass(frozen=True)
class Problem:
    path: Path
    line: int
    message: str

    def __str__(self) -> str:
        return f"{self.path}:{self.line}: {self.message}"


class BadCases(InputError):
    def __init__(self, problems: list[Problem]) -> None:
        self.problems = sorted(set(problems), key=lambda p: (str(p.path), p.line, p.message))
        super().__init__("\n".join(map(str, self.problems)))


class Problems:
    """The problems of one file."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.found: list[Problem] = []

    def add(self, line: int, message: str) -> None:
        self.found.append(Problem(self.path, line, message))

    def note(self, error: InputError, *within: object) -> None:
        """Files an error under the line of its key, or else of the last of the mappings."""
        mappings = [mapping for mapping in within if isinstance(mapping, Lined)]
        lines = (
            line
            for mapping in mappings
            for key, line in mapping.lines.items()
            if str(key).lower() == str(error.key).lower()
        )
        self.add(next(lines, mappings[-1].line), str(error))

    @contextmanager
    def caught(self, *within: object) -> Iterator[None]:
        try:
            yield
        except InputError as error:
            self.note(error, *within)

    def validated[S: Spec](self, spec: type[S], given: Lined, what: str) -> S | None:
        """The mapping less its faulty keys, so that checking goes on; None if one is essential."""
        fields: dict[str, Any] = {}
        for key, value in given.items():
            with self.caught(given):
                name = choose(key, spec.model_fields, f"key of {what}", str(key))
                if name in fields:
                    raise InputError(f"the key {name} is given twice.", str(key))
                fields[name] = value
        try:
            return spec.model_validate(fields)
        except ValidationError as invalid:
            for error in invalid.errors():
                key = str(error["loc"][0])
                self.note(InputError(_complaint(key, what, dict(error)), key), given)
                fields.pop(key, None)
        complete = all(name in fields for name, f in spec.model_fields.items() if f.is_required())
        return spec.model_validate(fields) if complete else None


def _complaint(key: str, what: str, error: dict[str, Any]) -> str:
    if error["type"] == "missing":
        return f"{what} needs the key {key}."
    if kind := _KINDS.get(error["type"].removesuffix("_type")):
        subject = key if len(error["loc"]) == 1 else f"each entry of {key}"
        return f"{subject} must be {kind}, not {quoted(error['input'])}."
    return f"{key}: {error['msg'][0].lower()}{error['msg'][1:]}."
