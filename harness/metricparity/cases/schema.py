"""The keys of a case file and their types. The JSON Schema for editors is made from these."""

from typing import Annotated, Any

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field

from metricparity.adapters import ADAPTERS
from metricparity.model.conventions import Convention
from metricparity.reference.metrics import METRICS

FORMAT = 1
FLOAT_DTYPES = ("float16", "float32", "float64")
DTYPES = (*FLOAT_DTYPES, "bool", *(f"{u}int{bits}" for u in ("", "u") for bits in (8, 16, 32, 64)))


def _as_text(value: object) -> object:
    """A name that YAML took for a number, such as the id 12, is still a name."""
    number = isinstance(value, int | float) and not isinstance(value, bool)
    return getattr(value, "text", str(value)) if number else value


def _as_list(value: object) -> object:
    return [value] if isinstance(value, str) else value


Text = Annotated[str, BeforeValidator(_as_text)]

_EXPECTED = (
    "A number, a fraction such as 5/6, .nan, a list, a matrix, a mapping of named values, "
    "or for a call {raises: Type}."
)


class Spec(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True, defer_build=True)


class CallSpec(Spec):
    """A call that replaces this library's direct call. It inherits no conventions."""

    library: str
    api: str = Field(description="The API's last name, such as Precision or f1_score.")
    args: dict[str, Any] | None = Field(None, description="Under the library's own names.")
    versions: Text | None = Field(None, description="A PEP 440 range of the library's releases.")
    expected: Any = Field(None, description=_EXPECTED)


class CaseSpec(Spec):
    """Inputs, a definition and, usually, the expected output."""

    id: Text = Field(min_length=1, max_length=200, description="Unique and stable.")
    metric: str
    y_true: list[Any] = Field(description="Labels, one-hot or multi-hot rows, targets, or texts.")
    y_pred: list[Any] = Field(description="Labels, probabilities, logits, values, or texts.")
    conventions: dict[str, Any] | None = Field(None, description="Others take their defaults.")
    expected: Any = Field(None, description=_EXPECTED)
    calls: list[Any] | None = None
    title: Text | None = None
    source: Text | None = Field(None, description="Where the case comes from.")
    tags: Annotated[list[Text] | None, BeforeValidator(_as_list)] = None
    sample_weight: list[Any] | None = Field(None, description="One weight for each row.")
    batch_size: int | None = Field(None, ge=1, description="Rows for each update.")
    task: str | None = None
    prediction: str | None = None
    classes: Any = Field(None, description="A count, or a list of labels in column order.")
    dtype: Any = Field(
        None,
        description="The dtype of the floats in y_true and y_pred, or of their integers; "
        "or a mapping with one for y_true and one for y_pred.",
    )


class FileSpec(Spec):
    """A metricparity case file."""

    format: int = FORMAT
    cases: list[Any]


def json_schema() -> dict[str, Any]:
    call, case, file = (spec.model_json_schema() for spec in (CallSpec, CaseSpec, FileSpec))
    kinds = [metric.takes for metric in METRICS.values()]
    choices = {
        "metric": sorted(METRICS),
        "task": sorted({task for kind in kinds for task in kind.tasks}),
        "prediction": sorted({form for kind in kinds for form in kind.predictions}),
    }
    case["properties"] |= {key: {"enum": values} for key, values in choices.items()}
    dtype = {"enum": list(DTYPES)}
    by_side = {"properties": {"y_true": dtype, "y_pred": dtype}, "additionalProperties": False}
    case["properties"]["dtype"] = {"anyOf": [dtype, {"type": "object", **by_side}]}
    case["properties"]["calls"] = {"type": "array", "items": call}
    case["allOf"] = [
        _when("metric", [name], "conventions", _conventions(metric.conventions))
        for name, metric in sorted(METRICS.items())
    ]
    names = {adapter.name: [adapter.name, *adapter.aliases] for adapter in ADAPTERS.values()}
    call["properties"]["library"] = {"enum": [name for each in names.values() for name in each]}
    call["allOf"] = [
        _when("library", names[name], "api", {"enum": sorted(adapter.apis)})
        for name, adapter in ADAPTERS.items()
    ]
    file["properties"] = {"format": {"const": FORMAT}, "cases": {"type": "array", "items": case}}
    # Other top-level keys may hold anchors.
    file["additionalProperties"] = True
    return {"$schema": "http://json-schema.org/draft-07/schema#", **file}


def _when(key: str, values: list[str], other: str, schema: object) -> dict[str, object]:
    condition = {"properties": {key: {"enum": values}}, "required": [key]}
    return {"if": condition, "then": {"properties": {other: schema}}}


def _conventions(conventions: tuple[Convention, ...]) -> dict[str, object]:
    properties = {c.name: {"description": c.summary, "anyOf": _settings(c)} for c in conventions}
    return {"properties": properties, "additionalProperties": False}


def _settings(convention: Convention) -> list[object]:
    forms: list[object] = []
    if values := list(convention.values):
        forms.append({"enum": values + [None] * ("none" in values)})
    if "nan" in values:
        forms.append({"type": "number"})
    if convention.open_values:
        forms.append(dict(convention.open_values.schema))
    return [*forms, {"type": "array"}] if convention.sweeps else forms
