"""Runs cases through libraries, and judges what comes back."""

import os
from collections.abc import Mapping, Sequence

from metricparity.cases.reader import bundled_corpus, read_cases
from metricparity.cases.selection import select
from metricparity.render import Run
from metricparity.running.pipeline import run_cases
from metricparity.running.settings import Settings

PathLike = str | os.PathLike[str]


def run(
    paths: PathLike | Sequence[PathLike] = (),
    *,
    lib: str | Sequence[str] = (),
    case: str | Sequence[str] = (),
    tag: str | Sequence[str] = (),
    metric: str | Sequence[str] = (),
    conventions: Mapping[str, object] = {},
    detail: bool = False,
    evaluate_dir: PathLike | None = None,
    timeout: float | None = None,
    memory: float | None = None,
) -> Run:
    """Runs case files, or the bundled corpus. The arguments are those of `metricparity run`.

    Returns the run record, which renders itself in a notebook. Raises `InputError` for bad input.
    """
    settings = Settings.load(
        paths=paths, lib=lib, evaluate_dir=evaluate_dir, timeout=timeout, memory=memory
    )
    ids, tags, metrics = ([each] if isinstance(each, str) else each for each in (case, tag, metric))
    specs = settings.libraries(metrics, conventions)
    cases = select(read_cases(settings.paths or [bundled_corpus()]), ids, tags, metrics)
    return run_cases(cases, specs, settings.options(), each_other=detail)
