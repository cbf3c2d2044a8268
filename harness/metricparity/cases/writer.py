"""Writes cases as a file that the reader turns back into the same cases."""

from collections.abc import Sequence
from typing import Any

import yaml
from yamlcore import CoreDumper

from metricparity.cases.case import Case, StatedCall
from metricparity.cases.schema import FORMAT
from metricparity.model.inputs import Array


class _Dumper(CoreDumper):  # type: ignore[misc]
    def represent_str(self, data: str) -> yaml.ScalarNode:
        # Only double quotes keep every line break, and they show the spaces that look alike.
        style = None if data.isprintable() else '"'
        return yaml.ScalarNode("tag:yaml.org,2002:str", data, style=style)


_Dumper.add_representer(str, _Dumper.represent_str)


def as_yaml(cases: Sequence[Case], comment: str = "") -> str:
    document = {"format": FORMAT, "cases": [_entry(case) for case in cases]}
    text = yaml.dump(
        _plain(document),
        Dumper=_Dumper,
        sort_keys=False,
        default_flow_style=None,
        allow_unicode=True,
        width=100,
    )
    return "".join(f"# {line}\n" for line in comment.splitlines()) + text


def as_written(array: Array) -> Any:
    """The shortest decimals that give these very floats back: 0.2, not 0.20000000298."""
    narrow = array.dtype.kind == "f" and array.itemsize < 8
    return (array.astype(str).astype(float) if narrow else array).tolist()


def _entry(case: Case) -> dict[str, object]:
    inputs = case.inputs
    facts = {"task": inputs.task, "prediction": inputs.prediction, "classes": inputs.classes}
    usual = (case.definition.metric.takes.case_dtype, "int64")
    arrays = {"y_true": inputs.y_true, "y_pred": inputs.y_pred}
    numeric = {key: array.dtype.name for key, array in arrays.items() if array.dtype.kind in "fiub"}
    entry = {
        "id": case.id,
        "title": case.title,
        "source": case.source,
        "tags": case.tags,
        "metric": case.definition.metric.name,
        **{key: as_written(array) for key, array in arrays.items()},
        "dtype": {key: name for key, name in numeric.items() if name not in usual},
        "sample_weight": None if inputs.sample_weight is None else inputs.sample_weight.tolist(),
        "batch_size": inputs.batch_size,
        **{key: fact for key, fact in facts.items() if key not in inputs.inferred},
        "conventions": dict(case.stated),
        "expected": case.expected,
        "calls": [_call(call) for call in case.calls],
    }
    return {key: value for key, value in entry.items() if value not in (None, "", (), [], {})}


def _call(call: StatedCall) -> dict[str, object]:
    entry = {"library": call.library, "api": call.api.name, "args": dict(call.args)}
    return {key: value for key, value in entry.items() if value}


def _plain(value: Any) -> Any:
    """Fresh lists and plain floats, so that the file has no tags and no aliases."""
    if isinstance(value, dict):
        return {key: _plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_plain(item) for item in value]
    return float(value) if isinstance(value, float) else value
