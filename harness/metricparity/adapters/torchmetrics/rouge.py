"""torchmetrics' ROUGE. Its ROUGE-Lsum finds sentences with a trained model, and has no record."""

from dataclasses import replace
from functools import partial
from typing import Annotated, Any, Literal

from pydantic import AfterValidator

from metricparity.adapters.torchmetrics.texts import render_text, text_metric
from metricparity.apis.adapter import Usual
from metricparity.apis.api import Call, Script
from metricparity.apis.declarations import ComputesSeveral, reject_if, undeclared_if
from metricparity.apis.parameters import OMITTED, Argument, Parameter, Wish, distinct_items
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
_KEY: Any = Literal[tuple(f"{key}_{measure}" for key in _METRICS for measure in _MEASURES)]

# Left to itself, torchmetrics would download the model in the middle of a call.
_SENTENCE_MODEL = Script(
    "punkt_tab",
    'import nltk\nnltk.data.find("tokenizers/punkt_tab")\nresult = ""',
    ("",),
    "rougeLsum needs this data of NLTK. Run `python -m nltk.downloader punkt_tab`, "
    "or leave rougeLsum out of rouge_keys.",
)


def _keys(call: Call) -> list[str]:
    keys = call["rouge_keys"]
    return [keys] if isinstance(keys, str) else keys


def _declare(call: Call) -> Settings | ComputesSeveral:
    keys, normalizer = _keys(call), call["normalizer"]
    reject_if(
        (call["use_stemmer"] or _BY_SENTENCE in keys) and not call.installed.has("nltk"),
        "ModuleNotFoundError",
        "stemming and rougeLsum, which is among the default keys, need the package nltk",
    )
    undeclared_if(keys == [_BY_SENTENCE], "a trained model splits the sentences")
    by_character = call["tokenizer"] == "list"
    undeclared_if(by_character and not normalizer, "it counts the spaces left for what it removed")
    own: dict[str, str] = {}
    if normalizer:
        own = {"tokeniser": "characters" if by_character else "whitespace"}
        own["case"] = _CASES[normalizer]
    parts = {
        f"{key}_{suffix}": {"metric": _METRICS[key], "measure": measure, **own}
        for key in keys
        if key != _BY_SENTENCE
        for suffix, measure in _MEASURES.items()
    }
    return picked(call, parts)


def _render(call: Call, names: Names) -> list[str]:
    if isinstance(keys := call.args.get("rouge_keys"), list):
        # It refuses a list.
        as_tuple = Expression(f"({literal(keys)[1:-1]}{',' * (len(keys) == 1)})")
        lines = render_text(replace(call, args={**call.args, "rouge_keys": as_tuple}), names)
    else:
        lines = render_text(call, names)
    if call["key"] is None and _BY_SENTENCE in _keys(call):
        lines.append('result = {k: v for k, v in result.items() if "Lsum" not in k}')
    return lines


def _normalizer(wish: Wish) -> Argument:
    if wish.settings.get("tokeniser") not in ("whitespace", "characters"):
        return OMITTED
    return "str.lower" if wish.definition["case"] == "lower" else "str"


def _key(wish: Wish) -> Argument:
    return f"{rouge_key(wish)}_{wish.definition['measure'].replace('f1', 'fmeasure')}"


def _scripts(call: Call) -> tuple[Script, ...]:
    return (_SENTENCE_MODEL,) * (_BY_SENTENCE in _keys(call) and call.installed.has("nltk"))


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
            _TYPE | Annotated[list[_TYPE], AfterValidator(distinct_items)],
            list(ROUGE_METRICS),
            write=rouge_key,
            samples=(list(_METRICS),) * 4,
        ),
        Parameter("key", _KEY | None, None, write=_key, method="get"),
    ),
    conventions={"tokeniser": "ascii"},
    declare=_declare,
    render=_render,
    scripts=_scripts,
    layouts=(AS_GIVEN, (tokenised,)),
)

USUAL = tuple(Usual(metric, APIS[0]) for metric in _METRICS.values())
