"""Shows in the terminal what `identify` found."""

from collections.abc import Mapping, Sequence

from rich.text import Text

from metricparity.identifying.report import (
    Counterexample,
    FunctionReport,
    LibraryCall,
    NumberReport,
)
from metricparity.model.values import distance
from metricparity.render import values
from metricparity.render.text import Page

_SHOWN = 12


def function_text(report: FunctionReport, width: int) -> Text:
    page = Page(width)
    if report.fits:
        other = f" It is not {report.asked}." * (report.metric != report.asked)
        swapped = " It takes y_pred first, and then y_true." * report.swapped
        page.wrapped(
            f"{report.function} computes this, on {report.form}.{other}{swapped}", style="bold"
        )
    else:
        page.wrapped(
            f"No definition fits {report.function} on {report.form}. The nearest:", style="bold"
        )
    page.blank()
    page.wrapped(report.signature, 4, hanging=4)
    page.blank()
    page.wrapped(f"Against the defaults: {_changes(report.changes)}.", hanging=4)
    answered = report.probes - report.raised
    page.wrapped(f"It fits {answered - report.misses} of {answered} probes.")
    for name, others in report.undetermined.items():
        shown = ", ".join(map(values.setting, others[:4])) + " and more" * (len(others) > 4)
        page.wrapped(f"Not determined: {name} could also be {shown}.", hanging=4)
    _example(page, "A smallest input on which it departs:", report.counterexample)
    _example(page, f"It raises on {report.raised} more probes, such as:", report.raises_on)
    if report.fits:
        page.blank()
        page.wrapped(f"Library calls that compute the same{_basis(report.calls)}:", style="bold")
        _calls(page, report.calls, 2)
    page.blank()
    page.wrapped("--task and --prediction probe it on another form of input.", style="dim")
    return page.text


def number_text(report: NumberReport, width: int) -> Text:
    page, count = Page(width), len(report.definitions)
    fit = {0: "No definition", 1: "One definition"}.get(count, f"{count} definitions")
    verb = "give" if count > 1 else "gives"
    page.wrapped(f"{fit} of {report.metric} {verb} {report.value}.", style="bold")
    page.wrapped(
        f"Read as: {report.reading}. The default gives {values.shown(report.default_value)}. "
        f"Tried: {values.counted(report.tried, 'definition')}, up to "
        f"{values.counted(report.depth, 'change')} from it.",
        style="dim",
    )
    for note in report.notes:
        page.wrapped(note, 2, "dim", 4)
    for definition in report.definitions[:_SHOWN]:
        page.blank()
        page.sides(_changes(definition.changes), Text(values.shown(definition.value)), style="bold")
        _calls(page, definition.calls, 4)
    if count > _SHOWN:
        page.blank()
        page.wrapped(f"And {count - _SHOWN} more, in --format json. More digits would narrow them.")
    page.blank()
    page.wrapped(f"Calls that give it with no further steps{_basis(report.calls)}:", style="bold")
    _calls(page, report.calls, 4)
    return page.text


def _changes(changes: Mapping[str, object]) -> str:
    told = ", ".join(f"{name}={values.setting(value)}" for name, value in changes.items())
    return told or "no change"


def _basis(calls: Sequence[LibraryCall]) -> str:
    return " (as declared; --lib runs them)" if any(c.verdict is None for c in calls) else ""


def _calls(page: Page, calls: Sequence[LibraryCall], indent: int) -> None:
    for call in calls:
        steps = f", with the steps: {', '.join(call.recipe)}" if call.recipe else ""
        ran = "" if call.value is None else values.shown(call.value)
        trouble = "" if call.verdict in (None, "agrees", "differs") else f"  {call.verdict}"
        if ran or trouble:
            page.sides(f"{call.library} {call.label}{steps}", Text(ran + trouble), indent)
        else:
            page.wrapped(f"{call.library} {call.label}{steps}", indent, hanging=4)
    if not calls:
        page.wrapped("No library call is known.", indent)


def _example(page: Page, heading: str, example: Counterexample | None) -> None:
    if example:
        digits = values.digits_for([distance(example.value, example.case.value)])
        page.blank()
        page.wrapped(heading)
        page.verbatim(values.preamble(example.case).partition("\n\n")[2], 4)
        page.sides("the definition", Text(values.shown(example.case.value, digits)), 2)
        if example.error:
            page.wrapped(example.error, 2, hanging=4)
        else:
            page.sides("the function", Text(values.shown(example.value, digits)), 2)
