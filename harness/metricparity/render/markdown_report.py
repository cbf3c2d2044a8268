"""The Markdown report: a summary, the matrix of cases and libraries, and each disagreement."""

from collections.abc import Collection, Iterator

from metricparity.record import FAILURES, REFERENCE, THE_CASE, VERDICTS, Result, RunRecord
from metricparity.render import values
from metricparity.render.markdown import code_block, code_span, escaped, table
from metricparity.render.notes import closing_line, legend, unchecked_note
from metricparity.render.overview import CaseView, Overview, Row


def markdown(record: RunRecord, fail_on: Collection[str] = ()) -> str:
    return "\n\n".join(_blocks(Overview(record), fail_on)) + "\n"


def _blocks(overview: Overview, fail_on: Collection[str]) -> Iterator[str]:
    yield "# metricparity report"
    yield f"{values.counted(len(overview.cases), 'case')}. {closing_line(overview.record, fail_on)}"
    yield _summary(overview)
    yield legend(overview.tallies)
    for title, reason in overview.unavailable:
        yield f"**{escaped(title)} is unavailable:** {escaped(reason)}"
    if overview.unchecked:
        yield escaped(unchecked_note(overview.unchecked))
    yield "## Matrix"
    yield _matrix(overview)
    troubled = [view for view in overview.cases if view.troubles]
    differing = [view for view in overview.disagreements if not view.troubles]
    others = [v for v in overview.cases if v.gap is None and not v.troubles and _is_notable(v)]
    sections = {
        "Failures": troubled,
        "Disagreements, largest first": differing,
        "Errors, and matches that hold on these inputs only": others,
    }
    for title, views in sections.items():
        if views:
            yield f"## {title}"
        for view in views:
            yield from _case(view)


def _is_notable(view: CaseView) -> bool:
    return any(row.result.error or row.result.latent for row in view.direct)


def _summary(overview: Overview) -> str:
    tallies = overview.tallies
    counts = [tally.direct | tally.troubles for tally in tallies]
    verdicts = [verdict for verdict in reversed(VERDICTS) if any(n[verdict] for n in counts)]
    rows = (
        [
            escaped(tally.environment.title),
            escaped(", ".join(f"{k} {v}" for k, v in list(tally.environment.packages.items())[1:])),
            *(count[verdict] or "" for verdict in verdicts),
            f"{tally.aligned}/{tally.alignable}",
        ]
        for tally, count in zip(tallies, counts, strict=True)
    )
    return table(["library", "with", *verdicts, "aligned"], rows)


def _matrix(overview: Overview) -> str:
    environments = overview.record.environments
    rows = (
        [
            code_span(view.case.id),
            _brief(values.shown(view.case.value, view.digits))
            + " **failed**" * any(row.result.library == REFERENCE for row in view.troubles),
            *(_cell(view, environment.id) for environment in environments),
        ]
        for view in overview.cases
    )
    return table(["case", "reference", *(escaped(e.title) for e in environments)], rows)


def _brief(text: str) -> str:
    return code_span(values.shortened(text, 32))


def _cell(view: CaseView, environment: str) -> str:
    return "<br>".join(
        "aligned: " * (r.mode == "aligned")
        + f"{_brief(values.outcome(r, view.digits))} {_verdict(r)}".strip()
        for r in view.in_cell(environment)
    )


def _verdict(result: Result) -> str:
    if result.verdict == "agrees":
        return "agrees (latent)" if result.latent else "agrees"
    loud = result.verdict in (*FAILURES, "differs", "defect")
    return f"**{result.verdict}**" if loud else result.verdict


def _case(view: CaseView) -> Iterator[str]:
    case = view.case
    yield f"### {code_span(case.id)}"
    about = [case.title, case.source and f"Source: {case.source}"]
    yield from (f"*{escaped(line)}*" for line in about if line and line.strip())
    yield (
        f"{code_span(case.definition)} is {code_span(values.shown(case.value, view.digits))}. "
        f"Read as: {escaped(values.reading(case))}."
    )
    rows = [*view.direct, *(row for row in view.troubles if row not in view.direct)]
    yield table(["library", "call", "value", "verdict", "why"], (_row(row, view) for row in rows))
    yield "<details><summary>Inputs and aligned calls</summary>"
    yield code_block(values.preamble(case))
    direct_code = {row.result.code for row in view.direct}
    for target, aligned in view.aligned.items():
        for row in aligned:
            result = row.result
            if result.code is None and result.has_api:
                yield escaped(f"{row.who} cannot give {target}: {result.reason}.")
            elif result.code and (result.target != THE_CASE or result.code not in direct_code):
                value = code_span(values.outcome(result, view.digits))
                yield f"{escaped(row.who)}, to get {escaped(target)} ({value}, {_verdict(result)}):"
                yield code_block(result.code)
    yield "</details>"


def _row(row: Row, view: CaseView) -> list[str]:
    result = row.result
    steps = [
        f"{code_span(values.changes(step))} gives {code_span(values.outcome(step, view.digits))}"
        for step in result.steps
    ]
    return [
        escaped(row.who),
        "aligned: " * (result.mode == "aligned") + code_span(result.label or ""),
        code_span(values.outcome(result, view.digits)),
        _verdict(result),
        "<br>".join([*steps, *map(escaped, values.remarks(result, view.digits))]),
    ]
