"""torchmetrics' ROUGE. Its ROUGE-Lsum finds sentences with a trained model, and has no record."""

from dataclasses import replace
from functools import partial
from typing import Annotated, Any, Literal

from pydantic import AfterValidator

from metricparity.adapters.torchmetrics.texts import render_text, text_metric
from metricparity.apis.adapter import Usual
from metricparity.apis.api import Call
from metricparity.apis.declarations import ComputesSeveral, reject_if, undeclared_if
from metricparity.apis.parameters import (
    OMITTED,
    Argument,
    Arguments,
    Parameter,
    Wish,
    distinct_items,
)
from metricparity.apis.texts import ROUGE_METRICS, USE_STEMMER, picked, rouge_key
from metricparity.model.conventions import Settings
from metricparity.recipes.goal import AS_GIVEN
from metricparity.recipes.source import Expression, Names, literal
from metricparity.recipes.texts import tokenised

_BY_SENTENCE = "rougeLsum"
_METRICS = {key: metric for key, metric in ROUGE_METRICS.items() if key != _BY_SENTENCE}
_MEASURES = {"fmeasure": "f1", "precision": "precision", "recall": "recall"}
_CASES = {"str": "kept", "str.lower": "lower"}

_TYPE: Any = Literal[tuple(ROUGE_METRICS)]
_RECORDED: Any = Literal[tuple(_METRICS)]
_KEY: Any = Literal[tuple(f"{key}_{measure}" for key in _METRICS for measure in _MEASURES)]


def _keys(args: Arguments) -> list[str]:
    keys = args.get("rouge_keys", list(ROUGE_METRICS))
    return [key for key in ([keys] if isinstance(keys, str) else keys) if key in _METRICS]


def _with_a_record(keys: list[str]) -> list[str]:
    if distinct_items(keys) == [_BY_SENTENCE]:
        raise ValueError("a list with another key than rougeLsum")
    return keys


def _declare(call: Call) -> Settings | ComputesSeveral:
    normalizer = call["normalizer"]
    absent = call["use_stemmer"] and not call.installed.has("nltk")
    reject_if(absent, "ModuleNotFoundError", "stemming needs the package nltk")
    by_character = call["tokenizer"] == "list"
    undeclared_if(by_character and not normalizer, "it counts the spaces left for what it removed")
    own: dict[str, str] = {}
    if normalizer:
        own = {"tokeniser": "characters" if by_character else "whitespace"}
        own["case"] = _CASES[normalizer]
    parts = {
        f"{key}_{suffix}": {"metric": _METRICS[key], "measure": measure, **own}
        for key in _keys(call.args)
        for suffix, measure in _MEASURES.items()
    }
    return picked(call, parts)


def _render(call: Call, names: Names) -> list[str]:
    if not isinstance(call["rouge_keys"], str):
        # It refuses a list, and for rougeLsum it would download a model. No other score needs that.
        keys = _keys(call.args)
        as_tuple = Expression(f"({literal(keys)[1:-1]}{',' * (len(keys) == 1)})")
        call = replace(call, args={**call.args, "rouge_keys": as_tuple})
    return render_text(call, names)


def _normalizer(wish: Wish) -> Argument:
    if wish.settings.get("tokeniser") not in ("whitespace", "characters"):
        return OMITTED
    return "str.lower" if wish.definition["case"] == "lower" else "str"


def _key(wish: Wish) -> Argument:
    return f"{rouge_key(wish)}_{wish.definition['measure'].replace('f1', 'fmeasure')}"


def _computed(args: Arguments) -> list[str]:
    return [f"{key}_{measure}" for key in _keys(args) for measure in _MEASURES]


_function = partial(Parameter, default=None, names_function=True)

APIS = text_metric(
    "ROUGEScore",
    "rouge_score",
    metrics=tuple(_METRICS.values()),
    parameters=(
        USE_STEMMER,
        _function("normalizer", Literal["str", "str.lower"] | None, write=_normalizer),
        _function(
            "tokenizer",
            Literal["str.split", "list"] | None,
            write=lambda wish: (
                "list" if wish.settings.get("tokeniser") == "characters" else OMITTED
            ),
        ),
        Parameter(
            "accumulate",
            Literal["best", "avg"],
            "best",
            convention="references",
            spelling={"avg": "mean"},
        ),
        Parameter(
            "rouge_keys",
            _RECORDED | Annotated[list[_TYPE], AfterValidator(_with_a_record)],
            list(ROUGE_METRICS),
            write=rouge_key,
            samples=(list(_METRICS),) * 4,
        ),
        Parameter("key", _KEY | None, None, write=_key, method="get", offers=_computed),
    ),
    conventions={"tokeniser": "ascii"},
    declare=_declare,
    render=_render,
    layouts=(AS_GIVEN, (tokenised,)),
)

USUAL = tuple(Usual(metric, APIS[0]) for metric in _METRICS.values())
