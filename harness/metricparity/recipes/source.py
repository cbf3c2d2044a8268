"""Writes the Python that is shown to users and run by workers."""

import math
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from metricparity.model.inputs import Inputs

INDENT = "    "
WIDTH = 72
"""Code of this width fits an 80-column report."""


@dataclass(frozen=True)
class Expression:
    """Code of our own, where a literal would otherwise stand. No case file can make one."""

    code: str


def literal(value: object) -> str:
    """The only way by which a user's value enters code."""
    if isinstance(value, Expression):
        return value.code
    if isinstance(value, str):
        text = repr(str(value))
        return text if '"' in value or "'" in value else f'"{text[1:-1]}"'
    if isinstance(value, float):
        return (
            repr(float(value)) if math.isfinite(value) else re.sub("([a-z]+)", r"np.\1", str(value))
        )
    if value is None or isinstance(value, int):
        return repr(value)
    if isinstance(value, list | tuple):
        return f"[{', '.join(map(literal, value))}]"
    if isinstance(value, dict):
        return "{" + ", ".join(f"{literal(k)}: {literal(v)}" for k, v in value.items()) + "}"
    raise TypeError(f"{type(value).__name__} has no literal")


def keywords(named: Mapping[str, object]) -> list[str]:
    return [f"{name}={literal(value)}" for name, value in named.items()]


def calling(start: str, *positional: str, named: Mapping[str, object] = {}, end: str = "") -> str:
    """`start(arguments)end`, broken over lines if it is long."""
    passed = [*positional, *keywords(named)]
    joined = ", ".join(passed)
    room = WIDTH - len(INDENT)
    if len(start) + len(joined) + len(end) + 2 <= room:
        return f"{start}({joined}){end}"
    lines = [joined] if len(INDENT + joined) <= room else [f"{each}," for each in passed]
    return "\n".join([f"{start}(", *indented(lines), f"){end}"])


@dataclass(frozen=True)
class Names:
    """The expressions that hold the inputs at some point in the code."""

    true: str = "y_true"
    pred: str = "y_pred"
    weight: str = "sample_weight"


def indented(lines: Iterable[str]) -> list[str]:
    return [INDENT + line.replace("\n", "\n" + INDENT) for line in lines]


def in_batches(inputs: Inputs, names: Names) -> tuple[list[str], Names]:
    """The head of a loop over the batches, if there are several, and the names within it."""
    if not inputs.batched:
        return [], names
    size = inputs.batch_size
    head = [
        f"for start in range(0, len({names.true}), {size}):",
        f"{INDENT}rows = slice(start, start + {size})",
    ]
    return head, Names(f"{names.true}[rows]", f"{names.pred}[rows]", f"{names.weight}[rows]")


def under(head: list[str], *lines: str) -> list[str]:
    """The lines as the body of a loop, or on their own if there is no head."""
    return [*head, *indented(lines)] if head else list(lines)


def program(imports: Iterable[str], lines: list[str]) -> str:
    body = "\n".join(lines)
    needed = {*imports, *(["import numpy as np"] if "np." in body else [])}
    ordered = sorted(needed, key=lambda line: (line != "import os", line.startswith("from"), line))
    return "\n".join([*ordered, "", body])
