"""JUnit XML: a suite for each environment, and a test for each call."""

import io
import re
from collections import defaultdict
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from typing import Literal

from junitparser import Error, Failure, JUnitXml, Skipped, TestCase, TestSuite

from metricparity.record import CaseRecord, Result, RunRecord
from metricparity.render.failures import explained, headline
from metricparity.render.text import harmless, inert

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

    cases = {case.id: case for case in record.cases}
    return as_xml(_entry(cases[r.case], r, status(r)) for r in record.results)


def entry_name(case: str, call: str) -> str:
    return f"{case} [{call}]" if call else case


def _entry(case: CaseRecord, result: Result, status: Status) -> Entry:
    message = headline(case, result) if status != "passed" else ""
    details = explained(case, result) if status == "failed" else ""
    return Entry(result.environment, entry_name(case.id, result.call), status, message, details)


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
    return inert(written.getvalue().decode(), "&#{};") + "\n"


def _text(text: str) -> str:
    return _NOT_XML.sub("\ufffd", harmless(text))
