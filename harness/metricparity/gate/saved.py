"""Opens the files that users keep: run records and baselines, gzipped or not."""

import gzip
import hashlib
import json
import os
import zlib
from collections.abc import Collection
from contextlib import AbstractContextManager
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from metricparity import record
from metricparity.audit_record import Audit
from metricparity.environments.store import cache_folder
from metricparity.errors import InputError, quoted
from metricparity.files import write_whole
from metricparity.gate import baseline
from metricparity.gate.baseline import Baseline
from metricparity.gate.merging import merge
from metricparity.gate.updating import updated
from metricparity.record import REFERENCE, RunRecord

MAX_BYTES = 256_000_000
MAX_DEPTH = 32

_RESTORE = "Restore it from version control, or delete it and make it anew."


def read_record(path: Path) -> RunRecord:
    return read_as(path, RunRecord)


def read_as[Run: RunRecord](path: Path, model: type[Run]) -> Run:
    """A run record, with the optional parts that `model` has."""
    document = _document(path)
    if "baseline" in document:
        raise InputError(f"{path} is a baseline, not a run record. Give it as --baseline.")
    if "findings" in document:
        raise InputError(f"{path} is an audit, which can only be shown alone, by `report`.")
    return _record(path, document, model)


def read_audit(path: Path) -> Audit | None:
    """None if the file holds another kind of record."""
    document = _document(path)
    return _record(path, document, Audit) if "findings" in document else None


def read_baseline(path: Path, or_record: bool = False) -> Baseline:
    document = _document(path)
    if "baseline" in document:
        _require_format(path, document, baseline.FORMAT)
        try:
            return Baseline.from_entries(document["baseline"])
        except ValueError as error:
            raise InputError(f"{path} is damaged: {error}. {_RESTORE}") from None
    if not or_record:
        _require_format(path, document, baseline.FORMAT)
        raise InputError(f"{path} is not a baseline. `check --update` writes one, to a new file.")
    old = merge({str(path): _record(path, document, RunRecord)})
    return updated(Baseline(), old, {case.id for case in old.cases})


def update_file(
    path: Path, run: RunRecord, existing: Collection[str], prune: bool = False
) -> tuple[Baseline, str]:
    """Takes a run into the baseline at `path`. Returns that, and a line on what changed."""
    try:
        # Jobs that update one file side by side must each start from what the last one wrote.
        with _lock_for(path):
            old = read_baseline(path) if path.exists() else Baseline()
            new = updated(old, run, existing, prune)
            if new.to_json() != old.to_json():
                write_whole(path, new.to_json())
    except OSError as error:
        raise InputError(f"{path} cannot be written: {error.strerror}.") from None
    before, after = (
        {
            (name, key): repr(pinned)
            for name, s in b.sections.items()
            for key, pinned in s.results.items()
        }
        for b in (old, new)
    )
    changed = sum(after[key] != before[key] for key in before.keys() & after.keys())
    added, dropped = len(after.keys() - before.keys()), len(before.keys() - after.keys())
    return new, f"{path}: {added} results added, {changed} changed, {dropped} dropped."


def _lock_for(path: Path) -> AbstractContextManager[object]:
    from filelock import FileLock

    # Beside the baseline, the lock's file would end up in version control.
    name = hashlib.sha256(os.fsencode(path.resolve())).hexdigest()[:16]
    return FileLock(cache_folder() / "locks" / name)


def _document(path: Path) -> dict[str, Any]:
    try:
        size = path.stat().st_size
        if packed := path.suffix.lower() == ".gz":
            with gzip.open(path) as stream:
                size = stream.seek(MAX_BYTES + 1)  # It unpacks that far, and keeps nothing.
        with gzip.open(path) if packed else path.open("rb") as stream:
            content = stream.read(MAX_BYTES + 1) if size <= MAX_BYTES else b""
    except EOFError, zlib.error, gzip.BadGzipFile:
        raise InputError(f"{path} is truncated, or is not gzip. {_RESTORE}") from None
    except OSError as error:
        raise InputError(f"{path} cannot be read: {error.strerror}.") from None
    if max(size, len(content)) > MAX_BYTES:
        raise InputError(
            f"{path} holds more than {MAX_BYTES // 10**6} MB. Run fewer cases at once."
        )
    foreign = InputError(
        f"{path} is neither a run record nor a baseline of metricparity. Those are JSON, from "
        "`run --format json` and `check --update`."
    )
    too_deep = InputError(f"{path} is nested more than {MAX_DEPTH} deep. {_RESTORE}")
    try:
        document = json.loads(content)
    except RecursionError:
        raise too_deep from None
    except ValueError as error:
        if content.strip() and not content.lstrip().startswith(b"{"):
            raise foreign from None
        where = f" at line {error.lineno}" if isinstance(error, json.JSONDecodeError) else ""
        raise InputError(
            f"{path} is truncated or damaged: it stops being JSON{where}. {_RESTORE}"
        ) from None
    if not isinstance(document, dict) or "format" not in document:
        raise foreign
    level: list[Any] = [document]
    for _ in range(MAX_DEPTH):
        parts = (each.values() if isinstance(each, dict) else each for each in level)
        level = [part for each in parts for part in each if type(part) in (dict, list)]
    if level:
        raise too_deep
    return document


def _require_format(path: Path, document: dict[str, Any], newest: int) -> None:
    stated = document["format"]
    if type(stated) is not int or stated < 1:
        raise InputError(f"{path} is damaged: its format is {quoted(stated)}. {_RESTORE}")
    if stated > newest:
        raise InputError(
            f"{path} has the newer format {stated}, and this release reads up to {newest}. "
            "Upgrade metricparity."
        )


def _record[Run: RunRecord](path: Path, document: dict[str, Any], model: type[Run]) -> Run:
    _require_format(path, document, record.FORMAT)
    try:
        run = model.model_validate(document)
    except ValidationError as invalid:
        error = invalid.errors()[0]
        where = ".".join(map(str, error["loc"]))
        raise InputError(
            f"{path} is not a whole run record: {where}: {error['msg'].lower()}. "
            "`run --format json` writes one."
        ) from None
    cases = {case.id for case in run.cases}
    environments = {environment.id for environment in run.environments}
    if any(
        r.case not in cases
        or r.environment not in ({REFERENCE} if r.library == REFERENCE else environments)
        for r in run.results
    ) or (run.shard and run.shard.index > run.shard.count):
        raise InputError(f"{path} is damaged: its parts do not belong together. {_RESTORE}")
    return run
