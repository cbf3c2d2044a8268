"""Joins the run records of several jobs into one."""

from collections import defaultdict
from collections.abc import Mapping

from metricparity.errors import InputError, quoted
from metricparity.gate.pinned import Observed, inputs_hash
from metricparity.record import REFERENCE, CaseRecord, Environment, Result, RunRecord


def merge(records: Mapping[str, RunRecord]) -> RunRecord:
    """The keys name the records in messages."""
    if len(records) > 1 and (name := next((n for n, r in records.items() if r.comparison), None)):
        raise InputError(f"{name} is a record of compare, which cannot be merged. Give it alone.")
    _require_every_shard(records)
    first, *others = records.values()
    if not others:
        return first
    cases, environments = _cases(records), _environments(records)
    results: dict[tuple[str, str, str], Result] = {}
    for name, record in records.items():
        for result in record.results:
            key = (result.case, result.environment, result.call)
            earlier = results.setdefault(key, result)
            if earlier.verdict == "unavailable":
                results[key] = result
            elif earlier is not result and _contradicts(result, earlier, cases[result.case]):
                raise InputError(
                    f"{name} has another result for {quoted(result.case)} in {result.environment} "
                    "than an earlier file. To compare two runs, give one of them as --baseline."
                )
    places = {name: place for place, name in enumerate((REFERENCE, *environments))}
    numbers = {name: number for number, name in enumerate(cases)}
    return RunRecord(
        metricparity=first.metricparity,
        environments=list(environments.values()),
        cases=list(cases.values()),
        results=sorted(results.values(), key=lambda r: (numbers[r.case], places[r.environment])),
    )


def _contradicts(result: Result, earlier: Result, case: CaseRecord) -> bool:
    if result.verdict == "unavailable":
        return False
    pinned = Observed(case, earlier, "").pinned
    repeats = pinned is None or Observed(case, result, "").repeats(pinned)
    return result.verdict != earlier.verdict or not repeats


def _require_every_shard(records: Mapping[str, RunRecord]) -> None:
    present: dict[tuple[str, str, int], set[int]] = defaultdict(set)
    for record in records.values():
        if shard := record.shard:
            for name in [e.id for e in record.environments] or [REFERENCE]:
                present[name, shard.whole, shard.count].add(shard.index)
    for (name, _, count), indexes in present.items():
        if len(indexes) < count:
            wanted = range(1, min(count, len(indexes) + 10) + 1)
            missing = [f"{index}/{count}" for index in wanted if index not in indexes]
            raise InputError(
                f"{name} lacks shard {', '.join(missing)}. Give the record of every shard, "
                "each made from the same cases and libraries."
            )


def _cases(records: Mapping[str, RunRecord]) -> dict[str, CaseRecord]:
    """In the order that they had before they were dealt out to shards."""
    cases: dict[str, CaseRecord] = {}
    places: dict[str, tuple[int, int]] = {}
    wholes: dict[str, int] = {}
    for name, record in records.items():
        shard = record.shard
        whole = wholes.setdefault(shard.whole if shard else name, len(wholes))
        for number, case in enumerate(record.cases):
            earlier = cases.setdefault(case.id, case)
            places.setdefault(
                case.id, (whole, number * shard.count + shard.index if shard else number)
            )
            if earlier is not case and _identity(earlier) != _identity(case):
                raise InputError(
                    f"the case {quoted(case.id)} in {name} is not the one of that id in an "
                    "earlier file. Make all the runs from the same case files."
                )
    return {name: cases[name] for name in sorted(cases, key=places.__getitem__)}


def _identity(case: CaseRecord) -> tuple[str, str]:
    return inputs_hash(case), case.definition


def _environments(records: Mapping[str, RunRecord]) -> dict[str, Environment]:
    found: dict[str, Environment] = {}
    for name, record in records.items():
        for new in record.environments:
            old = found.get(new.id, new)
            if not (old.unavailable or new.unavailable):
                then, now = ({**e.packages, **e.scripts, "numpy": ""} for e in (old, new))
                if moved := [k for k, version in now.items() if then.get(k, version) != version]:
                    raise InputError(
                        f"{new.title} has another {moved[0]} in {name} than in an earlier file, "
                        "so they are not one environment. To compare two runs, use --baseline."
                    )
            scripts = dict(sorted({**old.scripts, **new.scripts}.items()))
            found[new.id] = (new if old.unavailable else old).model_copy(
                update={"scripts": scripts, "named": old.named or new.named}
            )
    return found
