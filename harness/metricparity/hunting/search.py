"""What every hunt shares: its limits, its counts, and the files of its findings."""

import hashlib
import re
import shlex
import time
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import count, islice
from pathlib import Path
from typing import Literal

from metricparity import __version__
from metricparity.cases.shards import Shard
from metricparity.cases.writer import as_yaml
from metricparity.files import write_output
from metricparity.hunting.domain import Domain
from metricparity.hunting.report import Finding, HuntReport, LibraryCounts
from metricparity.hunting.shrinking import Example
from metricparity.record import VERDICTS, Result
from metricparity.running.lane import Judged
from metricparity.running.library import Library
from metricparity.running.results import case_record
from metricparity.running.session import Session

_LARGEST_BATCH = 256
_SECONDS_BETWEEN_REPORTS = 5
_MOST_CRASHES = 10


@dataclass(frozen=True)
class Plan:
    seed: int
    out: Path
    examples: int | None = None
    minutes: float | None = None
    shard: Shard = field(default_factory=Shard)
    options: Callable[[Sequence[Library]], Sequence[str]] = lambda libraries: ()
    """The options with which `run` gets these libraries."""
    report: Callable[[str, str], None] = lambda title, line: None


class Search:
    def __init__(self, session: Session, plan: Plan) -> None:
        self.session, self.plan = session, plan
        self.findings: list[Finding] = []
        self.not_found: list[str] = []
        self.domains: dict[Library, Domain] = {}
        self.stopped: str | None = None
        self._examples = 0
        self._counts: dict[Library, Counter[str]] = defaultdict(Counter)

    def batches(self, share_of_time: float = 1.0) -> Iterator[list[int]]:
        """The numbers of the examples to try. Batches stay small while calls may hang."""
        plan, started = self.plan, time.monotonic()
        numbers = filter(plan.shard.holds, islice(count(), plan.examples))
        length, reported = 4, started
        while batch := list(islice(numbers, length)):
            before = self._total("crashed")
            yield batch
            self._examples += len(batch)
            length = min(2 * length, _LARGEST_BATCH) if self._total("crashed") == before else 4
            now = time.monotonic()
            if self._total("crashed") >= _MOST_CRASHES:
                self.stopped = f"{_MOST_CRASHES} calls crashed or hung"
            spent = plan.minutes and now - started >= 60 * plan.minutes * share_of_time
            if self.stopped or spent:
                return
            if now - reported >= _SECONDS_BETWEEN_REPORTS:
                done = f"{self._examples:,} examples, {self._total('calls'):,} calls"
                plan.report("hunt", f"{done}, {len(self.findings)} findings")
                reported = now

    def _total(self, key: str) -> int:
        return sum(counts[key] for counts in self._counts.values())

    def tally(self, judged: Mapping[Library, Judged]) -> None:
        for library, pairs in judged.items():
            counts = self._counts[library]
            for _, result in pairs:
                counts[result.verdict] += 1
                counts["calls"] += result.code is not None and result.verdict != "unavailable"
                counts["no_api"] += not result.has_api

    def save(
        self,
        kind: Literal["failure", "disagreement", "reversal"],
        title: str,
        example: Example,
        results: Sequence[Result],
        libraries: Sequence[Library],
    ) -> Finding:
        """The name comes from the content, so no other finding is ever overwritten."""
        metric = example[0].definition.metric.name
        who = "-".join(library.id for library in libraries)
        digest = hashlib.sha256(f"{kind}{title}{as_yaml(example)}".encode()).hexdigest()[:8]
        name = re.sub(r"[^\w.]+", "-", f"{who}-{kind}-{digest}")[-120:]
        ids = {c.id: f"{metric}/{name}" + f"-model-{c.id}" * (len(example) > 1) for c in example}
        cases = [replace(case, id=ids[case.id], title=title) for case in example]
        path = self.plan.out / f"{metric}-{name}.yaml"
        command = shlex.join(["metricparity", "run", str(path), *self.plan.options(libraries)])
        comment = shlex.join(["metricparity", "run", path.name, *self.plan.options(libraries)])
        write_output(path, as_yaml(cases, comment))
        finding = Finding(
            kind=kind,
            path=str(path),
            command=command,
            metric=metric,
            rows=cases[0].inputs.rows,
            cases=[case_record(case) for case in cases],
            results=[result.model_copy(update={"case": ids[result.case]}) for result in results],
        )
        self.findings.append(finding)
        return finding

    def summary(self) -> HuntReport:
        def verdicts(counts: Counter[str]) -> dict[str, int]:
            return {verdict: counts[verdict] for verdict in reversed(VERDICTS) if counts[verdict]}

        def of(library: Library) -> LibraryCounts:
            counts, domain = self._counts[library], self.domains.get(library, Domain((), {}))
            return LibraryCounts(
                environment=library.record(),
                calls=counts["calls"],
                counts=verdicts(counts),
                no_api=counts["no_api"],
                forms=list(map(str, domain.forms)),
                left_out={str(form): why for form, why in domain.left_out.items()},
            )

        return HuntReport(
            metricparity=__version__,
            seed=self.plan.seed,
            shard=f"{self.plan.shard.index}/{self.plan.shard.count}",
            examples=self._examples,
            stopped=self.stopped,
            counts=verdicts(sum(self._counts.values(), Counter())),
            libraries=[of(library) for library in self.session.libraries],
            findings=self.findings,
            not_found=self.not_found,
        )
