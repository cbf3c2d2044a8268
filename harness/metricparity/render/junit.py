"""JUnit XML: a suite for each environment, and a test for each call."""

import io
import re
from collections import defaultdict
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from typing import Literal

from junitparser import Error, Failure, JUnitXml, Skipped, TestCase, TestSuite

from metricparity.record import Result, RunRecord
from metricparity.render import values
from metricparity.render.overview import CaseView, Overview
from metricparity.render.text import harmless

Status = Literal["passed", "failed", "error", "skipped"]

_ELEMENTS = {"failed": Failure, "error": Error, "skipped": Skipped}
_NOT_XML = re.compile("[\ud800-\udfff\ufffe\uffff]")


@dataclass(frozen=True)
class Entry:
    suite: str
    name: str
    status: Status = "passed"
    message: str = ""
    details: str = ""


def junit(record: RunRecord, fail_on: Collection[str] = ()) -> str:
    failures = set(map(id, record.failures(fail_on)))
    # With no other failure, exit code 3 means that these results fail the run.
    all_needed = record.exit_code(fail_on) == 3
    needed = {e.id for e in record.environments if e.named or all_needed}

    def status(result: Result) -> Status:
        if result.verdict == "unavailable":
            return "error" if result.environment in needed or id(result) in failures else "skipped"
        if id(result) in failures:
            return "failed"
        return "skipped" if result.verdict == "unsupported" else "passed"

    views = Overview(record).cases
    return as_xml(_entry(r, view, status(r)) for view in views for r in view.results)


def entry_name(case: str, call: str) -> str:
    return f"{case} [{call}]" if call else case


def _entry(result: Result, view: CaseView, status: Status) -> Entry:
    name = entry_name(result.case, result.call)
    if status == "passed":
        return Entry(result.environment, name)
    said = [values.outcome(result, view.digits), *values.remarks(result, view.digits)]
    message = f"{result.verdict}: {'; '.join(filter(None, said))}"
    if status != "failed":
        return Entry(result.environment, name, status, message)
    lines = [
        f"{view.case.definition} is {values.shown(view.case.value, view.digits)}",
        *(f"{values.changes(s)} gives {values.outcome(s, view.digits)}" for s in result.steps),
        *(["", values.preamble(view.case), "", result.code] if result.code else ()),
    ]
    return Entry(result.environment, name, status, message, "\n".join(lines))


def as_xml(entries: Iterable[Entry]) -> str:
    by_suite: dict[str, list[TestCase]] = defaultdict(list)
    for entry in entries:
        test = TestCase(_text(entry.name), classname=_text(entry.suite))
        if entry.status != "passed":
            element = _ELEMENTS[entry.status](_text(entry.message))
            element.text = _text(entry.details)
            test.result = [element]
        by_suite[entry.suite].append(test)
    document = JUnitXml("metricparity")
    for name, tests in by_suite.items():
        suite = TestSuite(_text(name))
        suite.add_testcases(tests)
        document.add_testsuite(suite)
    written = io.BytesIO()
    document.write(written)
    return written.getvalue().decode() + "\n"


def _text(text: str) -> str:
    return _NOT_XML.sub("\ufffd", harmless(text))
