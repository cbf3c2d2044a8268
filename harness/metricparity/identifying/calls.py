"""The library calls that compute a definition: run, if the user named libraries, or as declared."""

from collections.abc import Sequence

from metricparity.adapters import ADAPTERS
from metricparity.apis.adapter import Adapter
from metricparity.apis.installed import Installed
from metricparity.cases.case import Case
from metricparity.identifying.report import LibraryCall
from metricparity.record import Result
from metricparity.running.planning import Planned, own_target, plan_aligned, plan_direct
from metricparity.running.session import Session


class Libraries:
    def __init__(self, session: Session) -> None:
        self._session = session
        session.start()
        self._named = [each for each in session.libraries if not each.adapter.own_function]

    @property
    def releases(self) -> list[tuple[Adapter, Installed]]:
        if self._named:
            return [(each.adapter, each.installed) for each in self._named]
        return [(adapter, adapter.as_default) for adapter in ADAPTERS.values()]

    def aligned_to(self, case: Case) -> list[LibraryCall]:
        target = own_target(case)
        plans = [
            [plan_aligned(case, target, *release, plan_direct(case, *release))]
            for release in self.releases
        ]
        return self.made(plans)

    def made(self, plans: Sequence[Sequence[Planned]]) -> list[LibraryCall]:
        """`plans` holds the calls of each release."""
        results: dict[Planned, Result] = {}
        if self._named:
            by_library = dict(zip(self._named, plans, strict=True))
            judged = self._session.run(lambda library: list(by_library.get(library, ())))
            results = dict(pair for pairs in judged.values() for pair in pairs)
        return [
            LibraryCall(
                library=adapter.name,
                version=installed.packages[adapter.name],
                label=planned.recipe.shown_call.label,
                recipe=planned.recipe.steps,
                code=planned.recipe.code,
                verdict=results[planned].verdict if results else None,
                value=results[planned].value if results else None,
            )
            for (adapter, installed), calls in zip(self.releases, plans, strict=True)
            for planned in calls
            if planned.recipe
        ]
