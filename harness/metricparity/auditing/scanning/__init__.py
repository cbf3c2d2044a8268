"""Finds the metric calls in source files, without running or importing them."""

import gc
import os
import re
import signal
from collections.abc import Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass, field, replace
from functools import partial
from multiprocessing import get_context
from pathlib import Path

from metricparity.audit_record import UnreadRecord
from metricparity.auditing.scanning.finder import Finder
from metricparity.auditing.scanning.following import Tangled
from metricparity.auditing.scanning.indexing import Index
from metricparity.auditing.scanning.meanings import USAGES
from metricparity.auditing.scanning.sighting import Sighting
from metricparity.auditing.scanning.sources import Unreadable, cells_of, parsed
from metricparity.auditing.scanning.tree import SourceFile, source_files

THOROUGH_FILES = 500
"""Up to this many files, even those that cannot hold a metric call are checked for syntax."""
_MOST_PROCESSES = 8


@dataclass(frozen=True)
class Scan:
    files: int
    sightings: list[Sighting]
    unread: list[UnreadRecord]
    folders: dict[str, str] = field(default_factory=dict)
    """Where each root lies."""


def scan(paths: Sequence[Path]) -> Scan:
    files, folders = source_files(paths)
    scans = list(_each(files))
    return Scan(
        len(files),
        [sighting for one in scans for sighting in one.sightings],
        [unread for one in scans for unread in one.unread],
        folders,
    )


def _each(files: Sequence[SourceFile]) -> Iterator[Scan]:
    thorough = len(files) <= THOROUGH_FILES
    one, processes = partial(scan_file, thorough=thorough), os.process_cpu_count() or 1
    if thorough or processes == 1:
        yield from map(one, files)
        return
    # A process that has threads, as for the progress display, must not fork.
    context, ignoring = get_context("spawn"), (signal.SIGINT, signal.SIG_IGN)
    # Ctrl-C is for this process alone, or each of the others would print a traceback.
    with ProcessPoolExecutor(
        min(processes, _MOST_PROCESSES), context, signal.signal, ignoring
    ) as pool:
        yield from pool.map(one, files, chunksize=50)


def _may_have_calls(code: str) -> bool:
    for usage in USAGES.values():
        if any(package in code for package in usage.packages) and re.search(usage.trigger, code):
            return True
        methods = (one for one in usage.listings if one.on_any_object)
        if any(one.callee in code and one.parameters[0] in code for one in methods):
            return True
    return False


def scan_file(source: SourceFile, thorough: bool = True) -> Scan:
    # The collector would walk each tree again and again while it is alive.
    collecting = gc.isenabled()
    gc.disable()
    try:
        return _scanned(source, thorough)
    finally:
        # Left for later, the dead trees of many files cost twice as much to collect.
        gc.collect(0)
        if collecting:
            gc.enable()


def _scanned(source: SourceFile, thorough: bool) -> Scan:
    root, path, unread = source.root, source.path, list[UnreadRecord]()

    def note(problem: Unreadable, cell: int | None = None) -> None:
        unread.append(
            UnreadRecord(root=root, path=path, cell=cell, line=problem.line, reason=str(problem))
        )

    try:
        cells = cells_of(source.file)
        code = "\n".join(cell.code for cell in cells)
        promising = _may_have_calls(code)
        index = Index()
        for cell in cells if promising or thorough else ():
            try:
                tree = parsed(cell)
            except Unreadable as problem:
                note(problem, cell.number)
                continue
            if promising:
                index.add(tree, cell.number)
        return Scan(1, [replace(one, root=root) for one in Finder(index, path).sightings()], unread)
    except Unreadable as problem:
        note(problem)
    except RecursionError:
        note(Unreadable("it is nested too deeply"))
    except Tangled:
        note(Unreadable("its names depend on each other in too many ways to follow"))
    return Scan(1, [], unread)
