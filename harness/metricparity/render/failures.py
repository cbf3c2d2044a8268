"""One result in plain text, for a test's failure: what came back, why, and a script to see it."""

from metricparity.record import CaseRecord, Result
from metricparity.render import values


def headline(case: CaseRecord, result: Result) -> str:
    digits = values.digits_to_tell_apart(case.value, [result])
    said = [values.outcome(result, digits), *values.remarks(result, digits)]
    return f"{result.verdict}: {'; '.join(filter(None, said))}"


def explained(case: CaseRecord, result: Result) -> str:
    digits = values.digits_to_tell_apart(case.value, [result])
    who = (result.library, result.version, "aligned" * (result.mode == "aligned"), result.label)
    lines = [
        f"{' '.join(filter(None, who))} {headline(case, result)}",
        f"  {case.definition} is {values.shown(case.value, digits)}",
        *(f"  {values.changes(s)} gives {values.outcome(s, digits)}" for s in result.steps),
        *([f"  {result.error.type}: {result.error.message}"] if result.error else ()),
        *(["", values.preamble(case), "", result.code] if result.code else ()),
    ]
    return "\n".join(lines)
