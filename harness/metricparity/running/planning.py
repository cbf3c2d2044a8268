"""Decides which calls a case makes in a library."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

from packaging.version import Version

from metricparity.apis.adapter import Adapter
from metricparity.apis.alignment import NoApi, NoRecipe, Recipe, align
from metricparity.apis.api import Call, Script
from metricparity.apis.declarations import Fatal
from metricparity.apis.installed import Installed
from metricparity.apis.parameters import Wish
from metricparity.cases.case import Case, Raises
from metricparity.model.values import Value
from metricparity.recipes.goal import Goal
from metricparity.record import THE_CASE
from metricparity.worker.protocol import Job

USUAL_CALL = "usual"


@dataclass(frozen=True)
class Target:
    """What an aligned call is to compute."""

    goal: Goal
    value: Value
    library: str = THE_CASE
    call: str | None = None
    arithmetic: str = "float64"
    """The dtype in which the target's library computes it."""

    @property
    def id(self) -> str:
        return " ".join(filter(None, ("to", self.library, self.call)))


@dataclass(frozen=True, eq=False)
class Planned:
    case: Case
    id: str
    recipe: Recipe | None
    """None if the library has no such call; `reason` then says why."""
    reason: str | None = None
    expected: Value | Raises | None = None
    target: Target | None = None
    has_api: bool = True
    faulty: bool = False
    """Whether it is a fault of ours that there is no recipe."""

    @property
    def mode(self) -> Literal["direct", "aligned"]:
        return "aligned" if self.target else "direct"

    @cached_property
    def job(self) -> Job | None:
        return Job(self.recipe.code, self.case.inputs) if self.recipe else None

    @cached_property
    def scripts(self) -> tuple[Script, ...]:
        return self.recipe.call.api.scripts(self.recipe.call) if self.recipe else ()


def own_fault(error: Exception) -> str:
    """A fault in an API record or in the reference costs one result, and fails the run."""
    return f"metricparity has a fault here: {type(error).__name__}: {str(error)[:200]}"


def own_target(case: Case) -> Target:
    return Target(Goal(case.definition, case.inputs), case.value)


def plan_direct(case: Case, adapter: Adapter, installed: Installed) -> list[Planned]:
    if stated := list(_stated_calls(case, adapter, installed)):
        return stated
    call = adapter.direct_call(Wish(case.definition, case.stated, case.inputs), installed)
    if call:
        return [_direct(case, USUAL_CALL, call)]
    metric = case.definition.metric.name
    rows = [row for row in adapter.usual if row.metric == metric]
    reason = f"{adapter.name} has no API for {metric}"
    if has_api := any(installed.has(row.api.versions) for row in rows):
        reason += f" on {case.inputs.task} {case.inputs.prediction} of this shape"
    elif rows:
        reason = f"{rows[0].api.name} needs {rows[0].api.versions}"
    return [Planned(case, USUAL_CALL, None, reason, has_api=has_api)]


def _direct(case: Case, name: str, call: Call, expected: Value | Raises | None = None) -> Planned:
    # A fault in the record is reported when the call is judged.
    with suppress(Exception):
        if isinstance(call.declaration, Fatal):
            return Planned(case, name, None, f"{call.label} is not run: {call.declaration}")
    return Planned(case, name, Recipe(call), expected=expected)


def _stated_calls(case: Case, adapter: Adapter, installed: Installed) -> Iterator[Planned]:
    version = Version(installed.packages.get(adapter.name, "0")).base_version
    labels: list[str] = []
    for stated in case.calls:
        if stated.library != adapter.name or version not in stated.versions:
            continue
        call = Call(stated.api, stated.args, case.inputs, installed)
        labels.append(call.label)
        # Two entries whose version ranges overlap are both checked.
        repeats = labels.count(call.label)
        name = call.label if repeats == 1 else f"{call.label} #{repeats}"
        if installed.has(stated.api.versions):
            yield _direct(case, name, call, stated.expected)
        else:
            yield Planned(case, name, None, f"{stated.api.name} needs {stated.api.versions}")


def plan_aligned(
    case: Case, target: Target, adapter: Adapter, installed: Installed, direct: list[Planned]
) -> Planned:
    tried = [planned.recipe.call for planned in direct if planned.recipe]
    try:
        recipe = align(
            target.goal, list(adapter.apis.values()), installed, tried, target.arithmetic
        )
    except NoRecipe as reason:
        has_api = not isinstance(reason, NoApi)
        return Planned(case, target.id, None, str(reason), target=target, has_api=has_api)
    except Exception as error:
        return Planned(case, target.id, None, own_fault(error), target=target, faulty=True)
    return Planned(case, target.id, recipe, target=target)
