"""Makes a call's case of the user's predictions, read as `compare` reads them."""

from dataclasses import dataclass, replace

from metricparity.apis.installed import Installed
from metricparity.auditing.binding import Bound
from metricparity.auditing.trials import count_of
from metricparity.comparing.cases import Built, CaseMaker
from metricparity.comparing.question import Question
from metricparity.environments.spec import LibrarySpec
from metricparity.model.definition import Metric
from metricparity.model.inputs import Inputs, is_one_hot
from metricparity.tables import Data


@dataclass(frozen=True)
class OwnData:
    weighted: CaseMaker
    unweighted: CaseMaker
    """For the calls that the source gives no weights."""

    @classmethod
    def of(cls, data: Data, source: LibrarySpec) -> OwnData:
        question = Question((), {}, source, (), (), migration=True)
        maker = CaseMaker(data, question)
        plain = (
            maker if data.given.sample_weight is None else CaseMaker(_unweighted(data), question)
        )
        return cls(maker, plain)

    def built(self, bound: Bound, metric: Metric, installed: Installed) -> Built:
        """Raises `InputError` if the metric cannot read the data."""
        maker = self.unweighted if bound.weighted is False else self.weighted
        built = maker.best(metric, {}, bound.for_count(2), installed)
        if not bound.counted:
            return built
        return maker.best(metric, {}, bound.for_count(count_of(built.case.inputs)), installed)


def flags_for(inputs: Inputs) -> str:
    """The flags that describe this kind of input."""
    flags = {"task": inputs.task}
    if inputs.classes:
        flags["prediction"] = inputs.prediction
    if inputs.classes and inputs.indexed:
        flags["classes"] = str(len(inputs.classes))
    for name, array in (("true-shape", inputs.y_true), ("pred-shape", inputs.y_pred)):
        if array.size == len(array):
            flags[name] = "N" if array.ndim == 1 else "N,1"
        elif name == "true-shape" and inputs.classes and is_one_hot(array):
            flags[name] = "N,C"
    if inputs.y_pred.dtype.kind == "f":
        flags["dtype"] = inputs.y_pred.dtype.name
    return " ".join(f"--{name} {value}" for name, value in flags.items())


def _unweighted(data: Data) -> Data:
    return replace(
        data,
        given=replace(data.given, sample_weight=None),
        columns={role: names for role, names in data.columns.items() if role != "sample_weight"},
        notes=(*data.notes, "The weights were left out, since the call is given none."),
        scores=_unweighted(data.scores) if isinstance(data.scores, Data) else data.scores,
    )
