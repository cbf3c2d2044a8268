"""Reads the `expected` of a case or a call."""

import math
from fractions import Fraction

from metricparity.cases.case import Raises
from metricparity.errors import InputError, quoted
from metricparity.model.values import Value

_NON_FINITE = {"nan": math.nan, "inf": math.inf, "-inf": -math.inf}


def read_expected(given: object) -> Value | Raises | None:
    if isinstance(given, dict) and [str(key).lower() for key in given] == ["raises"]:
        (name,) = given.values()
        if not isinstance(name, str) or not name.replace(".", "_").isidentifier():
            raise InputError(f"raises takes an exception's name, not {quoted(name)}.", "expected")
        return Raises(name.rpartition(".")[2])
    return None if given is None else _value(given)


def _value(given: object) -> Value:
    if isinstance(given, list):
        return [_value(item) for item in given]
    if isinstance(given, dict):
        return {str(name): _value(item) for name, item in given.items()}
    if isinstance(given, float):
        return given
    if isinstance(given, str) and given.strip().lower() in _NON_FINITE:
        return _NON_FINITE[given.strip().lower()]
    try:
        if isinstance(given, int) and not isinstance(given, bool):
            return given if abs(given) < 2**63 else float(given)
        if isinstance(given, str):
            numerator, denominator = given.split("/")
            return float(Fraction(int(numerator), int(denominator)))
    except ValueError, ZeroDivisionError, OverflowError:
        pass
    raise InputError(
        f"expected cannot hold {quoted(given)}. Write a number with a decimal point and no quotes, "
        "a fraction of whole numbers such as 5/6, or .nan.",
        "expected",
    )
