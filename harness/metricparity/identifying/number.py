"""Finds the definitions and the library calls that give a published number."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Decimal
from itertools import islice, product
from typing import Self

from metricparity.apis.alignment import Recipe
from metricparity.apis.api import Api, Call
from metricparity.apis.declarations import Computes
from metricparity.apis.installed import Installed
from metricparity.apis.parameters import OMITTED, REQUIRED, Wish
from metricparity.cases.case import Case
from metricparity.errors import InputError, quoted
from metricparity.identifying.calls import Libraries
from metricparity.identifying.fitting import plausible, value_under
from metricparity.identifying.report import Fit, NumberReport
from metricparity.model.conventions import Settings
from metricparity.model.values import Tolerance, Value
from metricparity.running.planning import Planned

MOST_CHANGES = 3
_WITH_CALLS = 12
_ARGUMENT_SETS = 64

# A definition costs about as much as 10,000 cells do, so this keeps a search to some seconds.
_CELLS = 400_000_000
_OVERHEAD = 10_000


@dataclass(frozen=True)
class Published:
    """A number as printed. It stands for whatever rounds to it."""

    text: str
    number: float
    slack: float

    @classmethod
    def parse(cls, text: str) -> Self:
        digits = text.strip().removesuffix("%").strip()
        digits = re.sub(r"^(-?\d+),(\d{1,2}|\d{4,})$|^(-?0),(\d+)$", r"\1\3.\2\4", digits)
        if not re.fullmatch(r"[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d{1,2})?", digits, re.IGNORECASE):
            raise InputError(f"--value takes a number such as 0.61 or 61.3%, not {quoted(text)}.")
        number = Decimal(digits)
        return cls(text.strip(), float(number), 0.5 * 10.0 ** int(number.as_tuple().exponent))

    def matches(self, value: Value) -> bool:
        if not isinstance(value, int | float):
            return False
        # Papers print shares as percentages, and often without the sign.
        percent = (abs(self.number) > 1 or "%" in self.text) and abs(value) <= 1
        scales = (1, 100) if "%" not in self.text or abs(value) > 1 else (100,)
        slack = self.slack * (1 + 1e-9) + 1e-7 * abs(self.number)
        return any(abs(value * s - self.number) <= slack for s in scales if s == 1 or percent)


def identify_number(case: Case, published: Published, libraries: Libraries) -> NumberReport:
    """The conventions that the case states are taken as known."""
    found, tried, depth = _search(case, published)
    inputs, fits = case.inputs, []
    for number, (stated, value) in enumerate(found):
        definition = case.definition.metric.define(case.inputs, stated)
        fitting = Case(case.id, case.inputs, definition, stated)
        fits.append(
            Fit(
                metric=definition.metric.name,
                signature=definition.signature(case.inputs),
                conventions=definition.effective(case.inputs, simplified=False),
                changes=dict(stated),
                value=value,
                calls=libraries.aligned_to(fitting) if number < _WITH_CALLS else [],
            )
        )
    plans = [
        [
            Planned(case, call.label, Recipe(call))
            for api in adapter.apis.values()
            for call in _fitting_calls(api, installed, case, published)
        ]
        for adapter, installed in libraries.releases
    ]
    made = libraries.made(plans)
    return NumberReport(
        metric=case.definition.metric.name,
        value=published.text,
        reading=f"{inputs.task} {inputs.prediction}",
        default_value=value_under(case.definition.metric, case.stated, case.inputs),
        tried=tried,
        depth=depth,
        definitions=fits,
        calls=[call for call in made if call.verdict is None or published.matches(call.value)],
    )


def _search(case: Case, published: Published) -> tuple[list[tuple[Settings, Value]], int, int]:
    """Goes outwards from the default. Each change on the way must move the value."""
    metric, inputs = case.definition.metric, case.inputs
    allowed = _CELLS // (inputs.y_pred.size + _OVERHEAD)
    level = [(case.stated, value_under(metric, case.stated, inputs))]
    found = [each for each in level if published.matches(each[1])]
    seen = {repr(case.definition.effective(inputs))}
    depth = 0
    while depth < MOST_CHANGES:
        steps = []
        for stated, before in level:
            for changed in _changes(case, stated):
                key = repr(metric.define(inputs, changed).effective(inputs))
                needless = any(fit and fit.items() <= changed.items() for fit, _ in found)
                if key not in seen and not needless:
                    seen.add(key)
                    steps.append((changed, before))
        if depth and len(seen) > allowed:
            return found, len(seen) - len(steps), depth
        values = ((c, value_under(metric, c, inputs), before) for c, before in steps)
        level = [(c, v) for c, v, before in values if v is not None and not _same(v, before)]
        found += [each for each in level if published.matches(each[1])]
        depth += 1
    return found, len(seen), depth


def _same(value: Value, before: Value) -> bool:
    return before is not None and Tolerance.of("float32", 0).matches(value, before)


def _changes(case: Case, stated: Settings) -> Iterator[Settings]:
    metric = case.definition.metric
    for name in metric.define(case.inputs, stated).effective(case.inputs):
        if name not in stated:
            for setting in plausible(metric.by_name[name], case.inputs):
                yield {**stated, name: setting}


def _fitting_calls(
    api: Api, installed: Installed, case: Case, published: Published
) -> Iterator[Call]:
    """The API with each choice of the words and switches that it takes; the plainest that fit."""
    if case.definition.metric.name not in api.metrics or not installed.has(api.versions):
        return
    needed = api.arguments_for(Wish(case.definition, case.stated, case.inputs), installed)
    if any(p.default is REQUIRED and p.name not in needed for p in api.parameters):
        return
    free = [p for p in api.parameters if p.name not in needed and installed.has(p.versions)]
    choices = [
        [
            OMITTED,
            *(w for w in (*p.words, *[not p.default] * (p.accepts is bool)) if w != p.default),
        ]
        for p in free
    ]
    chosen = (
        {p.name: word for p, word in zip(free, words, strict=True) if word is not OMITTED}
        for words in islice(product(*choices), 100 * _ARGUMENT_SETS)
    )
    fitted: list[dict[str, object]] = []
    for args in sorted(chosen, key=len)[:_ARGUMENT_SETS]:
        call = Call(api, {**needed, **args}, case.inputs, installed)
        declared = call.declaration
        if isinstance(declared, Computes) and not any(f.items() <= args.items() for f in fitted):
            definition = declared.definition
            if published.matches(value_under(definition.metric, definition.settings, case.inputs)):
                fitted.append(args)
                yield call
