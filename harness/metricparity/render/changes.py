"""Shows how a run differs from a baseline."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from rich.text import Text

from metricparity.gate.checking import HARMLESS, Checked, Difference
from metricparity.gate.pinned import Pinned, observations
from metricparity.render import values
from metricparity.render.markdown import code_span, escaped, table
from metricparity.render.text import Page

_NOTES_SHOWN = 10
_WORDS = {"ours": "changed by metricparity"}


@dataclass(frozen=True)
class Told:
    """A difference in words."""

    kind: str
    case: str
    call: str
    before: str
    after: str
    why: list[str]


def word_for(kind: str) -> str:
    return _WORDS.get(kind, kind)


def told(change: Difference) -> Told:
    old, new = outcomes(change.old, change.new)
    sides = ((old, change.old_version), (new or "nothing", change.new_version))
    before, after = (f"{value} in {version}" if version else value for value, version in sides)
    aligned = "aligned: " * (change.call or "").startswith("to ")
    call = aligned + change.label if change.label else f"call: {change.call}" * bool(change.call)
    return Told(
        word_for(change.kind),
        change.case or change.library,
        call,
        before if change.old else "",
        after if change.old or change.new else "",
        [*change.moved, *filter(None, [change.reason])],
    )


def outcomes(old: Pinned | None, new: Pinned | None) -> tuple[str, str]:
    """Both sides, in as many digits and items as it takes to tell them apart."""
    for digits in (4, 7, 10, 13):
        texts = _outcome(old, digits), _outcome(new, digits)
        if texts[0] != texts[1]:
            return texts
    return (str(old.value), str(new.value)) if old and new else texts


def _outcome(pinned: Pinned | None, digits: int) -> str:
    if pinned is None or pinned.raises:
        return (pinned and pinned.raises) or ""
    if pinned.bounds:
        return values.between(list(pinned.bounds), digits)
    return values.shown(pinned.value, digits)


def closing_line(checked: Checked) -> str:
    counts = Counter(word_for(change.kind) for change in checked.changes)
    tally = ", ".join(
        values.counted(n, kind) if kind.endswith("defect") else f"{n:,} {kind}"
        for kind, n in {**counts, "unchanged": checked.unchanged}.items()
    )
    return f"{'Failed' if checked.red else 'Passed'}: {tally}."


def opening_lines(checked: Checked) -> Iterator[str]:
    for environment, section in checked.compared.items():
        yield f"{environment} against {'its baseline' if section == environment else section}"
    if checked.left_out:
        yield f"In the baseline, and not asked for: {', '.join(checked.left_out)}"


def advice(checked: Checked) -> str:
    mendable = any(change.kind not in ("failed", "unavailable") for change in checked.changes)
    return "To accept the changes, run `check` with --update." * mendable


def _groups(checked: Checked) -> Iterator[tuple[str, list[Told], str]]:
    """A heading, its differences, and a line on those not shown. All changed values are shown."""
    groups: dict[tuple[str, str], list[Difference]] = defaultdict(list)
    for change in sorted(checked.changes, key=lambda change: change.kind in HARMLESS):
        routine = change.kind in (*HARMLESS, "unavailable")
        groups[change.environment, change.kind * routine].append(change)
    for (environment, kind), changes in groups.items():
        shown = changes[:_NOTES_SHOWN] if kind else changes
        more = len(changes) - len(shown)
        heading = f"{environment}: {word_for(kind)}" if kind else environment
        yield heading, list(map(told, shown)), f"and {more} more" * bool(more)


def add_to_page(page: Page, differences: Iterable[Told], style: str = "") -> None:
    for each in differences:
        page.sides(each.case, Text(each.kind, style), 0, "bold")
        if each.call:
            page.wrapped(each.call, 2, hanging=4)
        for word, side in (("was", each.before), ("now", each.after)):
            if side:
                page.wrapped(f"{word} {side}", 4, hanging=4)
        for line in each.why:
            page.wrapped(line, 4, "dim", hanging=4)


def as_text(checked: Checked, width: int) -> Text:
    page = Page(width)
    for line in opening_lines(checked):
        page.wrapped(line, hanging=4)
    for heading, differences, more in _groups(checked):
        page.heading(heading)
        add_to_page(page, differences, "yellow")
        if more:
            page.wrapped(more, style="dim")
    page.blank()
    page.wrapped(f"{closing_line(checked)} {advice(checked)}", style="bold")
    return page.text


def as_markdown(checked: Checked) -> str:
    blocks = [
        "# metricparity check",
        f"{closing_line(checked)} {advice(checked)}".strip(),
        "\n".join(f"- {escaped(line)}" for line in opening_lines(checked)),
    ]
    for heading, differences, more in _groups(checked):
        rows = (
            [
                *map(code_span, (each.case, each.call)),
                each.kind,
                *map(code_span, (each.before, each.after)),
                "<br>".join(map(escaped, each.why)),
            ]
            for each in differences
        )
        head = ["case", "call", "what", "was", "now", "why"]
        blocks += [f"## {escaped(heading)}", table(head, rows), more]
    return "\n\n".join(filter(None, blocks)) + "\n"


def as_junit(checked: Checked) -> str:
    from metricparity.render.junit import Entry, Status, as_xml, entry_name

    entries = {
        (environment, *key): Entry(environment, entry_name(*key))
        for environment, observed in observations(checked).items()
        for key, each in observed.items()
        if environment in checked.compared and each.pinned
    }
    for change in checked.changes:
        each, call = told(change), change.call or ""
        status: Status = "error" if change.kind == "unavailable" else "failed"
        sides = f"{each.before} -> {each.after}" if each.before else each.after
        entries[change.environment, each.case, call] = Entry(
            change.environment,
            entry_name(each.case, call),
            "skipped" if change.kind in HARMLESS else status,
            f"{each.kind}: {sides or '; '.join(each.why)}",
            "\n".join(filter(None, (each.call, *each.why))),
        )
    return as_xml(entries.values())
