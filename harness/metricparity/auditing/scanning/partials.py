"""Sees through `functools.partial` to a function that is given metrics."""

import ast
from collections.abc import Iterator

from metricparity.auditing.scanning.arguments import argument_of
from metricparity.auditing.scanning.following import Values
from metricparity.auditing.scanning.meanings import PARTIAL, meaning_of
from metricparity.auditing.scanning.scopes import Site
from metricparity.auditing.scanning.values import Imported, Made


def is_partial(values: Values, call: ast.Call, site: Site) -> bool:
    return any(getattr(one, "name", "") == PARTIAL for one in values.of(call.func, site))


def callees_of(values: Values, call: ast.Call, site: Site) -> Iterator[Imported]:
    """Such a function counts as called where it gets its metrics: in `partial`, or later."""
    for callee in values.of(call.func, site):
        if isinstance(callee, Imported):
            yield callee
            if callee.name == PARTIAL:
                yield from _takers(values, call, site, listed=True)
        elif isinstance(callee, Made) and callee.callee == PARTIAL:
            assert isinstance(callee.node, ast.Call)
            yield from _takers(values, callee.node, callee.site, listed=False)
            again = _takers(values, callee.node, callee.site, listed=True)
            yield from (inner for inner in again if _is_given(values, inner, call, site))


def _takers(values: Values, partial: ast.Call, site: Site, listed: bool) -> Iterator[Imported]:
    for inner in argument_of(values, partial, site, "", (0,)):
        if isinstance(inner, Imported) and _is_given(values, inner, partial, site) == listed:
            meaning = meaning_of(inner.name)
            if meaning.listings and not (meaning.home or meaning.wrapper):
                yield inner


def _is_given(values: Values, taker: Imported, call: ast.Call, site: Site) -> bool:
    names = (name for listing in meaning_of(taker.name).listings for name in listing.parameters)
    return any(argument_of(values, call, site, name) for name in names)
