"""Runs the calls that the pages show, each of them once, and keeps the results for the record."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from metricparity.apis.alignment import Recipe
from metricparity.apis.api import Call
from metricparity.cases.case import Case
from metricparity.comparing.findings import Side, finding
from metricparity.record import CaseRecord, Result
from metricparity.render.pages.facts import Example, Ran
from metricparity.render.values import preamble
from metricparity.running.library import Library
from metricparity.running.planning import Planned, Target, own_target, plan_aligned, plan_direct
from metricparity.running.results import case_record
from metricparity.running.session import Session
from metricparity.worker.protocol import Job, Outcome, Returned, Threw

_PRINTING = """\
import contextlib, io

with contextlib.redirect_stdout(io.StringIO()) as printed:
    exec({script!r}, {{}})
result = printed.getvalue()
"""


class Missing(Exception):
    """A library, or a script that it needs, turned out not to be there."""

    def __init__(self, library: Library, reason: str) -> None:
        super().__init__(reason)
        self.library = library


@dataclass(frozen=True)
class Done:
    library: Library
    planned: Planned
    result: Result

    @property
    def side(self) -> Side:
        return Side.of(self.planned, self.result, claimed=False)


class Bench:
    def __init__(self, session: Session) -> None:
        self._session = session
        self.cases: dict[str, CaseRecord] = {}
        self._done: dict[tuple[str, Library, str], Done] = {}
        self._printed: dict[tuple[Library, str], list[Outcome]] = {}
        self._broken: list[Result] = []

    @property
    def results(self) -> list[Result]:
        broken = {(r.case, r.environment, r.call): r for r in self._broken}
        results = (done.result for done in self._done.values())
        return [broken.get((r.case, r.environment, r.call), r) for r in results]

    def record(self, case: Case, rows: bool = True) -> CaseRecord:
        if case.id not in self.cases:
            self.cases[case.id] = case_record(case, rows)
        return self.cases[case.id]

    def run(self, library: Library, planned: Planned) -> Done:
        key = (planned.case.id, library, planned.id)
        if key not in self._done:
            self.record(planned.case)
            ((_, result),) = self._session.run(lambda _: [planned], only=library)[library]
            if result.verdict == "unavailable":
                raise Missing(library, result.reason or "")
            self._done[key] = Done(library, planned, result)
        return self._done[key]

    def direct(self, library: Library, case: Case) -> Done:
        (planned,) = plan_direct(replace(case, calls=()), library.adapter, library.installed)
        return self.run(library, planned)

    def stated(self, library: Library, case: Case, call: Call) -> Done:
        return self.run(library, Planned(case, call.label, Recipe(call)))

    def aligned(self, direct: Done, target: Target) -> Done:
        library, case = direct.library, direct.planned.case
        known = self._done.get((case.id, library, target.id))
        tried = [direct.planned]
        return known or self.run(
            library, plan_aligned(case, target, library.adapter, library.installed, tried)
        )

    def shown(self, done: Done, script: bool = False, setup: str | None = None) -> Ran:
        """With `script`, the call runs once more as a whole program, for what that prints."""
        result = done.result
        kept: dict[str, Any] = {
            **dict(result),
            "steps": [],
            "definition": None,
            "code": None,
            "args": {},
        }
        if not (script and result.code):
            return Ran(**kept)
        text = _script(setup or preamble(self.cases[result.case]), result.code)
        (outcome,) = self._as_script(done.library, text)
        if isinstance(outcome, Returned) and not result.error:
            return Ran(**kept, script=text, printed=outcome.value.rstrip())
        if isinstance(outcome, Threw) and result.error and result.error.type == outcome.types[0]:
            return Ran(**kept, script=text)
        fault: dict[str, Any] = {
            "verdict": "unexplained",
            "reason": "as a script of its own, it ends otherwise",
        }
        self._broken.append(result.model_copy(update=fault))
        return Ran(**{**kept, **fault})

    def _as_script(self, library: Library, script: str) -> list[Outcome]:
        if (library, script) not in self._printed:
            self._printed[library, script] = library.run([Job(_PRINTING.format(script=script))])
        return self._printed[library, script]

    def example(self, case: Case, libraries: Sequence[Library], scripts: bool = False) -> Example:
        """The libraries' direct calls."""
        calls = [self.shown(self.direct(library, case), scripts) for library in libraries]
        return Example(case=self.record(case), calls=calls)

    def duel(self, case: Case, pair: Sequence[Library], scripts: bool = False) -> Example:
        """Both direct calls, the steps between them, and a recipe in each direction."""
        one, other = (self.direct(library, case) for library in pair)
        recipes, walks = [], {}
        for source, port in ((one, other), (other, one)):
            # Nobody wants a recipe for a defect's number.
            healthy = source.side.computes and not source.result.defects
            if healthy and (target := source.side.target(case)):
                recipes.append(self.shown(self.aligned(port, target), script=True))
            if source.side.computes:
                walks[source.result.library] = finding(case, source.side, port.side).steps
        found: Mapping[str, object] = {"recipes": recipes, "walks": walks}
        return self.example(case, pair, scripts).model_copy(update=found)

    def line_up(self, case: Case, libraries: Sequence[Library]) -> Example:
        """Every direct call, and each library's way to the reference's number."""
        aligned = (self.aligned(self.direct(each, case), own_target(case)) for each in libraries)
        recipes = [self.shown(done, script=True) for done in aligned]
        walks = {each.adapter.name: self.direct(each, case).result.steps for each in libraries}
        return self.example(case, libraries).model_copy(update={"recipes": recipes, "walks": walks})


def _script(setup: str, code: str) -> str:
    """Both parts open with their imports and an empty line."""
    (first, inputs), (second, body) = (part.split("\n\n", 1) for part in (setup, code))
    imports = dict.fromkeys([*first.splitlines(), *second.splitlines()])
    return "\n".join([*imports, "", inputs, body, "print(result)"])
