"""Shows what `bisect` found."""

from rich.text import Text

from metricparity.gate.history import History
from metricparity.render.changes import add_to_page, told
from metricparity.render.text import Page


def as_text(history: History, width: int) -> Text:
    page, tested = Page(width), history.tested
    under = f" under {history.library}" * (history.library != history.package)
    page.wrapped(
        f"{history.package}{under}: ran {len(tested)} of {len(history.releases)} releases "
        f"({', '.join(tested)})",
        hanging=4,
    )
    for skipped in history.skipped:
        page.wrapped(f"Skipped {skipped.version}: {skipped.reason}", style="dim", hanging=4)
    for turn in history.changes:
        page.heading(f"{history.package} {turn.last_old} -> {turn.first_new}")
        if turn.skipped:
            page.wrapped(f"Or at a release between, which did not run: {', '.join(turn.skipped)}")
        add_to_page(page, map(told, turn.results), "yellow")
    count = len(history.changes)
    closing = f"{count or 'No'} change{'s' * (count > 1)} from {tested[0]} to {tested[-1]}."
    if len(tested) + len(history.skipped) < len(history.releases):
        closing += " A result can change and change back: --every runs all releases."
    page.blank()
    page.wrapped(closing, style="bold")
    return page.text
