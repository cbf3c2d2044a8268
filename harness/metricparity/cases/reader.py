"""Turns case files into cases, or into a list of all that is wrong with them."""

from collections.abc import Iterable, Iterator
from functools import partial
from importlib.resources import files
from pathlib import Path

import numpy as np

from metricparity.cases import yamlfile
from metricparity.cases.calls import read_calls
from metricparity.cases.case import Case, Raises
from metricparity.cases.expected import read_expected
from metricparity.cases.naming import metric_named
from metricparity.cases.problems import BadCases, Problem, Problems
from metricparity.cases.schema import DTYPES, FLOAT_DTYPES, FORMAT, CaseSpec, FileSpec
from metricparity.cases.yamlfile import Lined
from metricparity.errors import InputError, choose
from metricparity.model.arrays import Given, as_array, as_weights
from metricparity.model.conventions import Setting, Settings
from metricparity.model.definition import Metric
from metricparity.model.inputs import SEGMENTATION, Array
from metricparity.model.scores import PREDICTIONS
from metricparity.model.texts import TASK as TEXT
from metricparity.model.values import Bounds
from metricparity.reference.metrics import METRICS
from metricparity.reference.stating import objections

_SUFFIXES = (".yaml", ".yml")
_TABLES = (".csv", ".tsv", ".jsonl", ".parquet", ".xlsx", ".npy", ".npz")
_SIDES = ("y_true", "y_pred")
_CONVENTIONS = {name for metric in METRICS.values() for name in metric.by_name}


def bundled_corpus() -> Path:
    package = Path(str(files("metricparity")))
    # A wheel carries the corpus inside the package; a checkout has it at the top.
    return package / "corpus" if (package / "corpus").is_dir() else package.parents[1] / "cases"


def read_cases(paths: Iterable[Path]) -> list[Case]:
    """The cases of these files and folders, in order. Raises `BadCases` with every problem."""
    cases: list[Case] = []
    found: list[Problem] = []
    homes: dict[str, str] = {}
    for path in _case_files(paths):
        problems = Problems(path)
        for entry in _entries(path, problems):
            if case := _read_case(entry, problems, homes):
                cases.append(case)
        found += problems.found
    if found:
        raise BadCases(found)
    return cases


def _case_files(paths: Iterable[Path]) -> list[Path]:
    by_identity: dict[Path, Path] = {}
    for path in paths:
        if not path.exists():
            raise InputError(f"{path} does not exist.")
        if path.suffix.lower() in _TABLES:
            raise InputError(f"{path} is no case file. For a table, use `metricparity compare`.")
        inside = sorted(path.rglob("*")) if path.is_dir() else []
        visible = (p for p in inside if not any(n[0] == "." for n in p.relative_to(path).parts))
        members = [p for p in visible if p.suffix.lower() in _SUFFIXES and p.is_file()]
        if path.is_dir() and not members:
            raise InputError(f"{path} holds no .yaml or .yml file.")
        for member in members or [path]:
            by_identity.setdefault(member.resolve(), member)
    return list(by_identity.values())


def _entries(path: Path, problems: Problems) -> Iterator[Lined]:
    try:
        with path.open("rb") as stream:
            documents = yamlfile.documents(stream.read(yamlfile.MAX_BYTES + 1))
    except OSError as error:
        return problems.add(1, f"cannot be read: {error.strerror}.")
    except yamlfile.YamlError as error:
        return problems.add(error.line, str(error))
    for document in [document for document in documents if document is not None] or [None]:
        if isinstance(document, Lined):
            yield from _document_entries(document, problems)
        else:
            problems.add(1, "a case file starts with `cases:`, above a list of cases.")


def _document_entries(document: Lined, problems: Problems) -> Iterator[Lined]:
    for key in document.anchoring:
        if str(key).lower() not in FileSpec.model_fields:
            del document[key]
    if "y_true" in document:
        return problems.add(document.line, "put the case in a list under the key `cases:`.")
    version = document.get("format", FORMAT)
    if isinstance(version, int) and version > FORMAT:
        message = f"the file has format {version}, but this release reads up to {FORMAT}."
        return problems.note(InputError(f"{message} Upgrade metricparity.", "format"), document)
    if (spec := problems.validated(FileSpec, document, "a case file")) is None:
        return None
    if spec.format != FORMAT:
        problems.note(InputError(f"format must be {FORMAT}.", "format"), document)
    if not spec.cases or not all(isinstance(entry, Lined) for entry in spec.cases):
        message = "cases must list at least one case, each a mapping with id, metric and inputs."
        problems.note(InputError(message, "cases"), document)
    yield from (entry for entry in spec.cases if isinstance(entry, Lined))


def _read_case(entry: Lined, problems: Problems, homes: dict[str, str]) -> Case | None:
    for key in _CONVENTIONS.intersection(entry).difference(CaseSpec.model_fields):
        problems.note(InputError(_misplaced(key), key), entry)
        del entry[key]
    if (spec := problems.validated(CaseSpec, entry, "a case")) is None:
        return None
    if spec.id in homes:
        problems.add(entry.line, f"duplicate id {spec.id!r}: it is taken at {homes[spec.id]}.")
    homes.setdefault(spec.id, f"{problems.path}:{entry.line}")
    calls = read_calls(spec.calls or [], entry, problems)
    metric = expected = None
    with problems.caught(entry):
        expected = read_expected(spec.expected)
        if isinstance(expected, Raises):
            raise InputError("`raises` belongs to a call: the reference never raises.", "expected")
    with problems.caught(entry):
        metric = metric_named(spec.metric)
    within = (next((v for k, v in entry.items() if str(k).lower() == "conventions"), None), entry)
    stated = _conventions(metric, spec, problems, within) if metric else {}
    arrays = _arrays(spec, metric, entry, problems)
    if arrays is None:
        return None
    with problems.caught(*within):
        given = Given(
            arrays["y_true"],
            arrays["y_pred"],
            arrays.get("sample_weight"),
            spec.batch_size,
            spec.task,
            spec.prediction,
            spec.classes,
            stated,
        )
        if metric is None:
            return None
        inputs = metric.takes.read(given)
        definition = metric.define(inputs, stated)
        for error in objections(definition, inputs, stated):
            problems.note(error, *within)
        for call in calls:
            if (TEXT in METRICS[call.api.metrics[0]].takes.tasks) != (inputs.task == TEXT):
                raise InputError(f"{call.api.name} cannot take {inputs.task} inputs.", "calls")
        tags = tuple(spec.tags or ())
        case = Case(
            spec.id, inputs, definition, stated, expected, calls, spec.title, spec.source, tags
        )
        if isinstance(case.value, Bounds):
            raise InputError("these conventions give only bounds, not one value.", "conventions")
        return case
    return None


def _misplaced(convention: str) -> str:
    if convention == "weights":
        return "the rows' weights go under the key `sample_weight`."
    return f"{convention} is a convention. Put it under the key `conventions`."


def _conventions(
    metric: Metric, spec: CaseSpec, problems: Problems, within: tuple[object, ...]
) -> Settings:
    stated: dict[str, Setting] = {}
    for name, value in (spec.conventions or {}).items():
        with problems.caught(*within):
            known, setting = metric.parse(name, value)
            if known in stated:
                raise InputError(f"the convention {known} is given twice.", name)
            stated[known] = setting
    return stated


def _arrays(
    spec: CaseSpec, metric: Metric | None, entry: Lined, problems: Problems
) -> dict[str, Array] | None:
    known = len(problems.found)
    usual = metric.takes.case_dtype if metric else "float64"
    masks = metric is None or SEGMENTATION in metric.takes.tasks
    convert = metric.takes.convert if metric else partial(as_array, masks=True)
    arrays = {}
    dtypes = dict.fromkeys(_SIDES, usual)
    with problems.caught(entry):
        stated = spec.dtype if isinstance(spec.dtype, dict) else dict.fromkeys(_SIDES, spec.dtype)
        for side, name in stated.items():
            dtype = choose(name or usual, DTYPES, "dtype", "dtype")
            dtypes[choose(side, _SIDES, "key of dtype", "dtype")] = dtype
    for key, dtype in dtypes.items():
        with problems.caught(entry):
            scores = key == "y_pred" and str(spec.prediction).lower() in PREDICTIONS
            array = convert(getattr(spec, key), key)
            array = _in_dtype(array, dtype if dtype in FLOAT_DTYPES else usual, scores, key)
            arrays[key] = array if dtype in FLOAT_DTYPES else _narrowed(array, dtype, masks, key)
    if spec.sample_weight is not None:
        with problems.caught(entry):
            arrays["sample_weight"] = as_weights(spec.sample_weight)
    return arrays if len(problems.found) == known else None


def _in_dtype(array: Array, dtype: str, scores: bool, key: str) -> Array:
    if array.dtype.kind not in ("fi" if scores else "f"):
        return array
    if np.abs(array).max() > np.finfo(dtype).max:
        raise InputError(f"{key} has a value too large for {dtype}. Set `dtype` to float64.", key)
    return array.astype(dtype)


def _narrowed(array: Array, dtype: str, masks: bool, key: str) -> Array:
    """Whole numbers in a narrower dtype, as images are stored. Floats and text stay as they are."""
    if dtype == "bool" and not (masks and array.ndim > 2):
        raise InputError("the dtype bool is only for masks. Leave `dtype` out.", "dtype")
    if array.dtype.kind not in "iub":
        return array
    narrow = array.astype(dtype)
    if (narrow != array).any():
        raise InputError(f"{key} has a value that {dtype} cannot hold. Leave `dtype` out.", key)
    return narrow
