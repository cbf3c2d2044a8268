"""From what the user asks for to a finished hunt."""

import secrets
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from hypothesis.configuration import set_hypothesis_home_dir

from metricparity.cases.assignments import read_assignments, stated_for
from metricparity.cases.naming import metric_named
from metricparity.cases.shards import Shard
from metricparity.errors import InputError
from metricparity.generating.forms import Form
from metricparity.hunting.between import hunt_between
from metricparity.hunting.domain import asked_forms
from metricparity.hunting.failures import hunt_failures
from metricparity.hunting.report import INTERRUPTED, HuntReport
from metricparity.hunting.search import Plan, Search
from metricparity.model.definition import Metric
from metricparity.reference.metrics import METRICS
from metricparity.running.library import Library
from metricparity.running.session import open_session
from metricparity.running.settings import Settings


@dataclass(frozen=True)
class Request:
    settings: Settings
    metrics: Sequence[str] = ()
    assignments: Sequence[str] = ()
    between: bool = False
    task: str | None = None
    prediction: str | None = None

    def forms(self, metric: Metric) -> list[Form]:
        try:
            return asked_forms(metric.takes, self.task, self.prediction)
        except InputError:
            if len(self.metrics) == 1:
                raise
            return []

    def options(self, libraries: Sequence[Library]) -> list[str]:
        options = [part for library in libraries for part in ("--lib", library.spec.text)]
        if any(library.adapter.own_function for library in libraries):
            options += ["--metric", *self.metrics]
            options += [part for each in self.assignments for part in ("--set", each)]
        return options


def hunt(
    request: Request,
    out: Path,
    examples: int | None,
    minutes: float | None,
    seed: int | None,
    shard: str | None,
    report: Callable[[str, str], None],
) -> HuntReport:
    assigned = read_assignments(request.assignments)
    metrics = [metric_named(name) for name in request.metrics or METRICS]
    stated = stated_for(metrics, assigned)
    specs = request.settings.libraries(request.metrics, assigned)
    functions = any(spec.adapter.own_function for spec in specs)
    if len(specs) != 2 if request.between else not specs:
        raise InputError(f"name {'two different libraries' if request.between else 'a library'}.")
    if (request.task or request.prediction) and not (functions or request.between):
        raise InputError("--task and --prediction go with a module:function, or with --between.")
    forms = request.forms(metrics[0]) if functions else []
    seed = secrets.randbelow(10**6) if seed is None else seed
    plan = Plan(seed, out, examples, minutes, Shard.parse(shard), request.options, report)
    with (
        TemporaryDirectory(prefix="metricparity-") as caches,
        open_session(specs, request.settings.options(report)) as session,
    ):
        # Otherwise Hypothesis leaves a folder of its own in the user's.
        set_hypothesis_home_dir(caches)
        search = Search(session, plan)
        try:
            if request.between:
                hunt_between(search, stated, request.forms)
            else:
                hunt_failures(search, stated, forms)
        except KeyboardInterrupt:
            search.stopped = INTERRUPTED
        finally:
            set_hypothesis_home_dir(None)
        return search.summary()
