"""Makes a case of the user's data for each metric, and for each call that was named."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

from metricparity.apis.api import Call
from metricparity.apis.declarations import Computes, ComputesSeveral
from metricparity.apis.installed import Installed
from metricparity.apis.likeness import computed
from metricparity.cases.assignments import stated_for
from metricparity.cases.case import Case, StatedCall
from metricparity.comparing.question import Question
from metricparity.comparing.readings import Reading, Readings, is_mostly_distinct
from metricparity.errors import InputError
from metricparity.model.arrays import Given
from metricparity.model.classification import TASKS
from metricparity.model.conventions import Setting, Settings
from metricparity.model.definition import Metric
from metricparity.model.inputs import SEGMENTATION, Inputs, is_matrix
from metricparity.model.rankings import RANKINGS
from metricparity.model.texts import TEXT_PAIRS, TEXTS
from metricparity.model.values import Bounds
from metricparity.reference.metrics import METRICS
from metricparity.reference.stating import objections
from metricparity.running.planning import plan_direct
from metricparity.tables import Data
from metricparity.tables.scores import labels_of


@dataclass(frozen=True, eq=False)
class Built:
    case: Case
    reading: Reading
    idle: Sequence[InputError]
    """The stated conventions that mean nothing for this metric on this data."""


class CaseMaker:
    def __init__(self, data: Data, question: Question) -> None:
        self._data, self._question = data, question
        self._source = question.source.adapter if question.source else None
        self._readings = Readings(data, self._source.name if self._source else None)

    def cases(self, installed: Installed | None = None) -> list[Built]:
        """`installed` is the source's release. Without it, the data is only checked."""
        question = self._question
        asked: list[tuple[Metric, StatedCall | None]] = [(m, None) for m in question.metrics]
        asked += [(self._metric_of(call), call) for call in question.calls]
        usual = not asked
        asked = asked or [(metric, None) for metric in _usual_metrics(self._data)]
        stated = stated_for([metric for metric, _ in asked], question.assigned)
        built, errors = [], {}
        for metric, call in asked:
            try:
                one = self.best(metric, stated[metric], call, installed)
            except InputError as error:
                if not usual:
                    raise InputError(f"{metric.name}: {error}", error.key) from None
                errors[metric] = error
                continue
            if not usual or _is_usual(one.case):
                built.append(one)
        if not built:
            raise next(iter(errors.values()), InputError("no metric is usual here. Give --metric."))
        for idle in (idle for one in built for idle in one.idle):
            if not any(idle.key in one.case.stated for one in built):
                raise idle
        notes = _advice(errors)
        # A metric that the source cannot compute on this data is none that it had.
        if usual and (had := [one for one in built if self._computes(one.case, installed)]):
            notes += self._left_out([one.case for one in built if one not in had], installed)
            built = had
        first = built[0].reading
        built[0] = replace(built[0], reading=replace(first, notes=(*first.notes, *notes)))
        return list(_with_distinct_ids(built))

    def _left_out(self, cases: Sequence[Case], installed: Installed | None) -> list[str]:
        """Tells of the metrics that the source has, but computes only with other arguments."""
        if not (self._source and installed):
            return []
        names = [c.id for c in cases if plan_direct(c, self._source, installed)[0].recipe]
        why = f"{self._source.name}'s usual call does not take this data. Give yours with --call."
        return [f"Left out: {', '.join(names)}. {why}"] if names else []

    def _metric_of(self, stated: StatedCall) -> Metric:
        """An API's arguments may choose among its metrics, as `AUC(curve="PR")` does."""
        assert self._source
        first = METRICS[stated.api.metrics[0]]
        for reading in self._readings.of(first.takes, {}):
            if isinstance(reading, Reading):
                call = Call(stated.api, stated.args, reading.inputs, self._source.as_default)
                if isinstance(call.declaration, ComputesSeveral):
                    raise InputError(f"{call.label} gives several metrics. Give a --call for each.")
                if isinstance(call.declaration, Computes):
                    return call.declaration.definition.metric
        return first

    def best(
        self, metric: Metric, stated: Settings, call: StatedCall | None, installed: Installed | None
    ) -> Built:
        """The first reading on which the conventions apply and the source computes something."""
        ranked: list[tuple[tuple[int, bool], Built]] = []
        errors = []
        for reading in self._readings.of(metric.takes, stated):
            if isinstance(reading, InputError):
                errors.append(reading)
                continue
            built = _built(metric, reading, call, installed)
            ranked.append(((len(built.idle), not self._computes(built.case, installed)), built))
            if not any(ranked[-1][0]):
                break
        if not ranked:
            raise errors[0]
        best = min(ranked, key=lambda pair: pair[0])[1]
        checked_later = self._source and not installed
        if not checked_later and isinstance(best.case.value, Bounds):
            raise InputError("these conventions give only bounds, not one value.")
        return best

    def _computes(self, case: Case, installed: Installed | None) -> bool:
        if not (self._source and installed):
            return True
        recipe = plan_direct(case, self._source, installed)[0].recipe
        return bool(recipe and isinstance(recipe.call.declaration, Computes | ComputesSeveral))


def _built(
    metric: Metric, reading: Reading, call: StatedCall | None, installed: Installed | None
) -> Built:
    case, idle = case_on(metric, reading.inputs, reading.stated, call, installed)
    return Built(case, reading, idle)


def case_on(
    metric: Metric,
    inputs: Inputs,
    assigned: Settings,
    stated_call: StatedCall | None,
    installed: Installed | None,
) -> tuple[Case, list[InputError]]:
    """The case that a port of the call starts from, and the assigned conventions that are idle."""
    call = stated_call and Call(
        stated_call.api, stated_call.args, inputs, installed or Installed({})
    )
    numbers = _numbers_of(call, metric) if call and installed else {}
    stated = {**assigned, **(_stated_by(call, metric, numbers) if call else {})}
    idle = objections(metric.define(inputs, stated), inputs, stated)
    stated = {name: value for name, value in stated.items() if name not in {e.key for e in idle}}
    case = Case(metric.name, inputs, metric.define(inputs, {**numbers, **stated}), stated)
    if call and stated_call:
        case = replace(case, calls=(stated_call,), title=call.label)
    return case, [error for error in idle if error.key in assigned]


def _numbers_of(call: Call, metric: Metric) -> Settings:
    """The k of top-k, the beta of F-beta: what a port gives an API that requires them."""
    declared = computed(call, metric)
    if declared is None or declared.definition.metric is not metric:
        return {}
    names = (c.name for c in metric.conventions if c.customary and not c.values)
    return {name: declared.definition[name] for name in names}


def _stated_by(call: Call, metric: Metric, numbers: Settings) -> Settings:
    """The conventions that a port would pass on: those that the arguments or the name spell out."""
    settable = {parameter.convention for parameter in call.api.parameters}
    stated: dict[str, Setting] = {k: v for k, v in numbers.items() if k not in settable}
    declared = computed(call, metric)
    for name, argument in call.args.items():
        parameter = call.api.by_name[name]
        # Where only the declaration reads an argument, as in a wrapper, it has the setting.
        meant = declared.definition.get(parameter.convention) if declared else None
        unset = argument is None and None not in parameter.spelling
        implied = [] if meant is None or unset else [(parameter.convention, meant)]
        for pair in (*implied, *parameter.settings_for(argument, call.inputs).items()):
            with suppress(InputError):
                stated.update([metric.parse(*pair)])
    return stated


def _usual_metrics(data: Data) -> list[Metric]:
    given = data.given
    for kind in (RANKINGS, TEXTS):
        if given.task in kind.tasks:
            return [METRICS[name] for name in kind.usual]
    classifies = given.task in (*TASKS, SEGMENTATION) if given.task else _holds_labels(given)
    if not (classifies or given.task or data.flags.pred):
        data.refuse_confidence()
    asked_for = (RANKINGS, TEXTS, TEXT_PAIRS)
    kinds = dict.fromkeys(m.takes for m in METRICS.values() if m.takes not in asked_for)
    fitting = [kind for kind in kinds if ("logits" in kind.predictions) == classifies]
    fitting.sort(key=lambda kind: ("labels" not in kind.predictions, len(kind.tasks)))
    return [METRICS[name] for name in dict.fromkeys(n for kind in fitting for n in kind.usual)]


def _is_usual(case: Case) -> bool:
    """Metrics of masks also take labels, and those of scores take whole numbers, if asked."""
    inputs, kind = case.inputs, case.definition.metric.takes
    if SEGMENTATION in kind.tasks:
        return inputs.task == SEGMENTATION
    return kind is RANKINGS or not inputs.scores or inputs.y_pred.dtype.kind == "f"


def _holds_labels(given: Given) -> bool:
    """Whether the truth is classes, rather than quantities or sentences."""
    truth, predicted = given.y_true, given.y_pred
    if given.prediction or given.classes is not None:
        return True
    labels = labels_of(truth.reshape(-1))
    if truth.ndim > 2 or (is_matrix(predicted) and not is_matrix(truth)):
        return bool(labels)
    if is_matrix(truth):
        return bool(labels) and set(labels) <= {0, 1}
    if len(labels) > 2 and not labels_of(predicted):
        return False
    return bool(labels) and not is_mostly_distinct(len(labels), len(truth))


def _advice(left_out: Mapping[Metric, InputError]) -> list[str]:
    """Tells of the usual metrics that lack only a positive label."""
    lacking = (metric for metric, error in left_out.items() if error.key == "positive_label")
    names = ", ".join(m.name for m in lacking if SEGMENTATION not in m.takes.tasks)
    return [f"For {names}, give --set positive_label=LABEL."] if names else []


def _with_distinct_ids(built: list[Built]) -> Iterator[Built]:
    ids: list[str] = []
    for one in built:
        ids.append(one.case.id)
        number = ids.count(one.case.id)
        yield one if number == 1 else replace(one, case=replace(one.case, id=f"{ids[-1]}/{number}"))
