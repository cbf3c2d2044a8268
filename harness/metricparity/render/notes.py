"""The sentences that every kind of report shares."""

from collections.abc import Collection

from metricparity.record import RunRecord
from metricparity.render.overview import Overview, Tally


def legend(tallies: list[Tally]) -> str:
    lucky = sum(tally.lucky for tally in tallies)
    note = f" Of those that agree, {lucky} {'does' if lucky == 1 else 'do'} so on these inputs only"
    note = f"{note} (latent)." if lucky else ""
    return (
        f"The counts are direct calls, as someone porting code writes them.{note} Aligned: the "
        "cases where a recipe gave the case's value, of those the library has an API for."
    )


def unchecked_note(titles: list[str]) -> str:
    return (
        f"Not a checked version: {', '.join(titles)}. The nearest declarations were used, so an "
        "unexplained result there may be a change in the library."
    )


def warnings_of(overview: Overview) -> list[str]:
    missing = [f"{title} is unavailable: {reason}" for title, reason in overview.unavailable]
    return missing + [unchecked_note(overview.unchecked)] * bool(overview.unchecked)


def closing_line(record: RunRecord, fail_on: Collection[str] = ()) -> str:
    failures = [r.verdict for r in record.failures(fail_on) if r.verdict != "unavailable"]
    if failures:
        return (
            "Failed: "
            + ", ".join(f"{failures.count(v)} {v}" for v in dict.fromkeys(failures))
            + "."
        )
    if record.exit_code(fail_on):
        return "Failed: a needed library is unavailable."
    if any(result.verdict == "unavailable" for result in record.results):
        return "Nothing failed, but some calls were unavailable and did not run."
    return "Nothing failed."
