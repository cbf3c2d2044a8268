"""A case: inputs, a definition and, usually, the expected output."""

from dataclasses import dataclass, field
from functools import cached_property

from packaging.specifiers import SpecifierSet

from metricparity.apis.api import Api
from metricparity.apis.parameters import Arguments
from metricparity.model.arrays import Given
from metricparity.model.conventions import Settings
from metricparity.model.definition import Definition
from metricparity.model.inputs import Inputs
from metricparity.model.values import Tolerance, Value
from metricparity.reference.evaluation import value_of


@dataclass(frozen=True)
class Raises:
    """The expectation of an exception of this type, or of a subclass."""

    type: str


@dataclass(frozen=True)
class StatedCall:
    """A call that a case spells out, in place of that library's direct call."""

    library: str
    api: Api
    args: Arguments
    versions: SpecifierSet = field(default_factory=SpecifierSet)
    expected: Value | Raises | None = None


@dataclass(frozen=True, eq=False)
class Case:
    id: str
    inputs: Inputs
    definition: Definition
    stated: Settings = field(default_factory=dict)
    """The conventions that the case sets. Direct calls pass on only these."""
    expected: Value | None = None
    calls: tuple[StatedCall, ...] = ()
    title: str | None = None
    source: str | None = None
    tags: tuple[str, ...] = ()

    @cached_property
    def value(self) -> Value:
        """What the reference computes."""
        return value_of(self.definition, self.inputs)

    @property
    def given(self) -> Given:
        """Its inputs as a file gives them, without what was inferred."""
        inputs = self.inputs
        task, prediction = (
            None if key in inputs.inferred else getattr(inputs, key)
            for key in ("task", "prediction")
        )
        classes = None if "classes" in inputs.inferred else inputs.classes or None
        arrays = (inputs.y_true, inputs.y_pred, inputs.sample_weight)
        return Given(*arrays, inputs.batch_size, task, prediction, classes)

    def tolerance(self, arithmetic: str = "float64") -> Tolerance:
        """For an `expected`: that of the inputs' dtype, or of the arithmetic if that is coarser."""
        return self.definition.metric.tolerance(self.inputs, arithmetic, *self.inputs.float_dtypes)
