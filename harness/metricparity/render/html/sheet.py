"""All that the page shows, already worded and ordered. Its script only filters and draws."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal, get_args

type Tone = Literal["failure", "silent", "loud", "lucky", "unknown", "fine", "absent"]
"""How much a mark matters, the worst first. Each has a colour, and an icon of the same name."""
TONES: tuple[Tone, ...] = get_args(Tone.__value__)


@dataclass(frozen=True)
class Mark:
    """What a cell can say: a verdict, a migration's status, or a kind of change."""

    id: str
    word: str
    tone: Tone
    meaning: str
    icon: str = ""
    """A symbol of the template, where the tone's own will not do."""


@dataclass(frozen=True)
class Column:
    id: str
    library: str
    version: str
    about: str = ""


@dataclass(frozen=True)
class Entry:
    """One call in a cell of the table."""

    mark: str
    text: str = ""
    conventions: Sequence[str] = ()
    """Those that explain the mark."""


@dataclass(frozen=True)
class Stage:
    """A row of a waterfall."""

    label: str
    text: str
    points: Sequence[float] = ()
    """Where the value lies on the axis: one place for a number, several for a list."""
    scalar: bool = False
    delta: str = ""
    why: Sequence[str] = ()


@dataclass(frozen=True)
class Table:
    caption: str
    head: Sequence[str]
    rows: Sequence[Sequence[str]]
    kind: str = "table"


@dataclass(frozen=True)
class Trace:
    name: str
    points: Sequence[tuple[float, float]]


@dataclass(frozen=True)
class Curves:
    """The first trace is the one that the other is set against."""

    caption: str
    axes: tuple[str, str]
    traces: Sequence[Trace]
    kind: str = "curves"


@dataclass(frozen=True)
class Square:
    text: str
    shade: float
    moved: bool


@dataclass(frozen=True)
class Confusion:
    caption: str
    labels: Sequence[str]
    rows: Sequence[Sequence[Square]]
    kind: str = "confusion"


type Figure = Table | Curves | Confusion


@dataclass(frozen=True)
class Panel:
    """A call, or a change, in an opened cell."""

    heading: str
    mark: str = ""
    label: str = ""
    value: str = ""
    notes: Sequence[str] = ()
    stages: Sequence[Stage] = ()
    figures: Sequence[Figure] = ()
    error: str = ""
    warnings: Sequence[str] = ()
    code: str = ""
    facts: Sequence[tuple[str, str]] = ()
    """Folded away: the definition, and the value in full."""


@dataclass(frozen=True)
class Given:
    """What the panels beside it were computed from."""

    heading: str = "Inputs"
    facts: Sequence[tuple[str, str]] = ()
    table: Table | None = None
    setup: str = ""
    """The code that goes in front of a panel's, to make a script."""
    runnable: bool = False
    """Whether that code holds the inputs."""


@dataclass(frozen=True)
class Example:
    """Panels on inputs of their own, which fold up into a line."""

    heading: str
    mark: str
    numbers: str
    unfolded: bool
    panels: Sequence[Panel]
    given: Given


@dataclass(frozen=True)
class Detail:
    """What opens behind a row. The page unpacks it only then."""

    cells: Sequence[Sequence[Panel]]
    given: Given = Given()
    examples: Sequence[Example] = ()


@dataclass(frozen=True)
class Row:
    id: str
    title: str
    metric: str
    base: str
    """The value that the cells are set against."""
    cells: Sequence[Sequence[Entry]]
    words: str
    """What a search finds it by, besides the above."""
    detail: Detail


@dataclass(frozen=True)
class Highlight:
    row: str
    column: str
    mark: str
    before: str
    after: str
    why: str


@dataclass(frozen=True)
class Sheet:
    title: str
    headline: str
    lead: str
    closing: str
    failed: bool
    notices: Sequence[str]
    marks: Sequence[Mark]
    """The worst first."""
    tones: Mapping[Tone, str]
    """The heat map's key."""
    base: str
    """What the cells are set against."""
    columns: Sequence[Column]
    rows: Sequence[Row]
    """The worst first."""
    highlights_title: str
    highlights_note: str
    highlights: Sequence[Highlight]
    row_noun: str = "case"
    footings: Mapping[str, Sequence[str]] = field(default_factory=dict)
    """More rows for the heat map: a text for each column."""
    facts: Sequence[tuple[str, str]] = ()
