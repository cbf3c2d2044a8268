"""What the API pages say, as data: the optional part `pages` of a run record.

Sentences stand here in English, which is the key to their translations.
"""

from collections.abc import Iterable
from typing import Annotated, Literal, get_args

from pydantic import Field

from metricparity.record import (
    FAILURES,
    CaseRecord,
    Environment,
    Number,
    Record,
    Result,
    RunRecord,
    Step,
)

type Reach = Literal["ordinary", "special", "arguments"]
"""Where a difference shows: on ordinary input, on some edge, or only once arguments are given."""
REACHES: tuple[Reach, ...] = get_args(Reach.__value__)
type Status = Literal["same", "differs by default", "no equivalent"]
Name = Annotated[str, Field(pattern=r"^[A-Za-z0-9][A-Za-z0-9_-]{0,99}$")]
"""It becomes part of a path or of a link."""


def widest(reaches: Iterable[Reach | None]) -> Reach | None:
    return min(filter(None, reaches), key=REACHES.index, default=None)


class Ran(Result):
    """A result whose code was also run as a script of its own, as a reader would paste it."""

    script: str | None = None
    printed: str | None = None


class Example(Record):
    case: CaseRecord
    calls: list[Ran]
    recipes: list[Ran] = Field(default_factory=list)
    walks: dict[str, list[Step]] = Field(default_factory=dict)
    """Of two libraries: the steps from the named one's number to the other's."""

    def call_in(self, library: str) -> Ran | None:
        return next((call for call in self.calls if call.library == library), None)

    def recipe_in(self, library: str) -> Ran | None:
        return next((recipe for recipe in self.recipes if recipe.library == library), None)


class Choice(Record):
    """A convention's value."""

    convention: Name
    setting: str
    meaning: str = ""


class Difference(Record):
    convention: Name
    reach: Reach
    choices: dict[str, Choice]
    """Each library's, in the example."""
    example: Example | None = None
    """None where no known input makes the difference show in the number."""
    also: list[Name] = Field(default_factory=list)
    """What else parts the example's outputs, where it has no walk that says so."""


class Refusal(Record):
    """Input on which another library returns a number, and this one raises."""

    library: str
    reason: str
    ordinary: bool
    example: Example


class Reading(Record):
    """What a library's default call does with a kind of input."""

    outcome: Literal["computes", "raises", "undeclared", "no-call"]
    api: str | None = None
    settings: dict[str, str] = Field(default_factory=dict)
    """Those in which some other library differs."""
    reason: str | None = None
    defects: list[str] = Field(default_factory=list)


class Kind(Record):
    task: str
    prediction: str
    shapes: list[str] = Field(min_length=2, max_length=2)
    """Of y_true and of y_pred."""
    readings: dict[str, Reading]


class Effect(Record):
    """A call with some arguments, on the inputs of the leading example."""

    call: Ran
    changes: list[Choice]


class Study(Record):
    """One metric in two libraries, or in all that have it."""

    libraries: list[Name]
    lead: Example | None = None
    differences: list[Difference] = Field(default_factory=list)
    """The most important first."""
    kinds: list[Kind] = Field(default_factory=list)
    refusals: list[Refusal] = Field(default_factory=list)
    defects: dict[str, Example] = Field(default_factory=dict)
    """The defects that part the libraries' numbers."""
    effects: list[Effect] = Field(default_factory=list)

    @property
    def surprises(self) -> list[Ran]:
        """The calls that did not do as declared. Every verdict rests on the declarations."""
        examples = [
            self.lead,
            *(each.example for each in self.differences),
            *(each.example for each in self.refusals),
            *self.defects.values(),
        ]
        calls = [ran for each in examples if each for ran in (*each.calls, *each.recipes)]
        calls += (effect.call for effect in self.effects)
        return [ran for ran in calls if ran.verdict in FAILURES]


class Argument(Record):
    name: str
    default: str | None = None
    """As Python. None for a required argument."""
    convention: Name | None = None


class ApiFacts(Record):
    library: str
    name: str
    signatures: list[str]
    arguments: list[Argument]
    fixed: dict[str, list[str]]
    """For each convention, the values that default calls have on one kind of input or another."""


class Standing(Record):
    """How one API stands to what someone porting it would call in the `target` library."""

    library: str
    api: str
    target: str
    counterparts: list[str]
    status: Status
    conventions: dict[str, Reach] = Field(default_factory=dict)
    refused: Reach | None = None
    """Where the counterpart raises, or is not described, on input that the API takes."""
    defects: Reach | None = None


class VersionChange(Record):
    case: CaseRecord
    before: Ran
    after: Ran
    changes: list[Choice]


class MetricFacts(Record):
    name: Name
    formula: str
    summaries: dict[str, str]
    """A sentence on each of its conventions."""
    apis: list[ApiFacts]
    overview: Study | None = None
    pairs: list[Study]
    standings: list[Standing]
    changes: list[VersionChange]

    def study_of(self, *pair: str) -> Study | None:
        return next((study for study in self.pairs if {*study.libraries} == {*pair}), None)

    def standings_of(self, source: str, target: str) -> list[Standing]:
        return [s for s in self.standings if (s.library, s.target) == (source, target)]


class DefectFacts(Record):
    id: Name
    library: str
    title: str
    versions: str
    apis: list[str]
    metrics: list[Name] = Field(min_length=1)
    call: Ran
    expected: Number = None
    bounds: tuple[Number, Number] | None = None
    """In place of `expected`, where rounding leaves that open."""
    expected_error: str | None = None
    seen_in: list[str]
    absent_from: list[str]
    """The releases that ran the same call, and did not show it."""


class Facts(Record):
    titles: dict[str, str]
    """Each library's name as its makers write it."""
    environments: list[Environment]
    """One for each library."""
    other_releases: list[Environment]
    left_out: dict[str, str] = Field(default_factory=dict)
    """The releases that could not run, each with the reason."""
    metrics: list[MetricFacts]
    defects: list[DefectFacts]


class DocumentedRun(RunRecord):
    pages: Facts | None = None
