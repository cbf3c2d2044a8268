"""From what the user asks for to a finished identification."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from pathlib import Path

from metricparity.adapters.own_function import Claim
from metricparity.cases.assignments import stated_for
from metricparity.cases.case import Case
from metricparity.cases.naming import metric_named
from metricparity.cases.reader import read_cases
from metricparity.cases.selection import select
from metricparity.errors import InputError
from metricparity.hunting.domain import asked_forms
from metricparity.identifying.calls import Libraries
from metricparity.identifying.function import Fingerprinter
from metricparity.identifying.number import Published, identify_number
from metricparity.identifying.report import FunctionReport, NumberReport
from metricparity.model.arrays import Given
from metricparity.model.definition import Metric
from metricparity.reference.stating import objections
from metricparity.running.session import Session, open_session
from metricparity.running.settings import Settings
from metricparity.tables import Data, DataFlags, read_data

Report = Callable[[str, str], None]

_MEANINGS = ("positive_label", "ignore_class", "class_axis")
"""The conventions of a case that say what its inputs are, and so are not in question."""


class Missing(Exception):
    """A library that the user named is unavailable."""


def of_function(
    settings: Settings,
    name: str | None,
    assigned: Mapping[str, object],
    flags: DataFlags,
    report: Report,
) -> FunctionReport:
    """The function is the first of the settings' libraries."""
    metric = _metric(name)
    claim = Claim(metric, stated_for([metric], assigned)[metric])
    forms = asked_forms(metric.takes, flags.task, flags.prediction)
    specs = settings.libraries([metric.name], assigned)
    with open_session(specs, settings.options(report)) as session:
        _require_all(session)
        return Fingerprinter(session, session.libraries[0], claim).identify(forms)


def of_number(
    settings: Settings,
    path: Path,
    name: str | None,
    value: str,
    assigned: Mapping[str, object],
    flags: DataFlags,
    case_id: str | None,
    report: Report,
) -> NumberReport:
    published = Published.parse(value)
    readings = list(_readings(path, name, assigned, flags, case_id))
    specs = settings.libraries() if settings.lib else []
    with open_session(specs, settings.options(report)) as session:
        _require_all(session)
        answers = []
        for case, notes in readings:
            answer = identify_number(case, published, Libraries(session))
            answers.append(answer.model_copy(update={"notes": notes}))
            if answer.definitions:
                return answers[-1]
        return answers[0]


def _readings(
    path: Path,
    name: str | None,
    assigned: Mapping[str, object],
    flags: DataFlags,
    case_id: str | None,
) -> Iterator[tuple[Case, list[str]]]:
    """A table that has both predicted labels and scores is read in both ways."""
    if path.suffix.lower() in (".yaml", ".yml"):
        cases = select(read_cases([path]), [case_id] if case_id else (), (), ())
        if len(cases) > 1:
            raise InputError(f"{path} holds {len(cases)} cases. Choose one with --case ID.")
        metric = _metric(name) if name else cases[0].definition.metric
        meanings = {
            k: v for k, v in cases[0].stated.items() if k in _MEANINGS and k in metric.by_name
        }
        yield _case(metric, cases[0].given, {**meanings, **assigned}), []
        return
    metric = _metric(name)
    data = read_data(path, flags, metric.takes)
    for each in (data, data.scores) if isinstance(data.scores, Data) else (data,):
        try:
            case = _case(metric, each.given_for(metric.takes), assigned)
        except InputError:
            if each is data:
                raise
            continue
        yield case, each.statement(case.inputs)


def _case(metric: Metric, given: Given, assigned: Mapping[str, object]) -> Case:
    stated = stated_for([metric], assigned)[metric]
    inputs = metric.takes.read(replace(given, stated=stated))
    definition = metric.define(inputs, stated)
    for error in objections(definition, inputs, stated):
        raise error
    return Case(metric.name, inputs, definition, stated)


def _metric(name: str | None) -> Metric:
    if name is None:
        raise InputError("say which metric it is meant to be, with --metric.")
    return metric_named(name)


def _require_all(session: Session) -> None:
    session.start()
    for library in session.libraries:
        if library.unavailable:
            raise Missing(f"{library.id} is unavailable: {library.unavailable}")
