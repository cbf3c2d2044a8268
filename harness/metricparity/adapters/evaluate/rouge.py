"""evaluate's rouge, which calls rouge-score. It reports only the F1."""

from typing import Annotated, Any, Literal

from pydantic import AfterValidator

from metricparity.adapters.evaluate.calling import render_text, text_module
from metricparity.apis.adapter import Usual
from metricparity.apis.api import Call
from metricparity.apis.declarations import ComputesSeveral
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
from metricparity.recipes.source import Names
from metricparity.recipes.texts import lowered, tokenised

_TYPE: Any = Literal[tuple(ROUGE_METRICS)]
_OWN_TOKENISERS = {"str.split": "whitespace", "list": "characters"}


def _types(args: Arguments) -> list[str]:
    return args.get("rouge_types") or list(ROUGE_METRICS)


def _declare(call: Call) -> Settings | ComputesSeveral:
    own = {}
    if call["tokenizer"]:
        # Lowering and stemming are the work of the default tokeniser.
        own = {"tokeniser": _OWN_TOKENISERS[call["tokenizer"]], "case": "kept", "stemming": "none"}
    types = _types(call.args)
    return picked(call, {key: {"metric": ROUGE_METRICS[key], **own} for key in types})


def _tokenizer(wish: Wish) -> Argument:
    wanted = wish.settings.get("tokeniser")
    return next((name for name, meaning in _OWN_TOKENISERS.items() if meaning == wanted), OMITTED)


def _render(call: Call, names: Names) -> list[str]:
    # Any seed is as right as another. A fixed one makes the run repeat.
    return render_text(call, names, seeded=call["use_aggregator"])


ROUGE = text_module(
    name="rouge",
    metrics=tuple(ROUGE_METRICS.values()),
    parameters=(
        Parameter(
            "rouge_types",
            Annotated[list[_TYPE], AfterValidator(distinct_items)] | None,
            None,
            write=lambda wish: [rouge_key(wish)],
            samples=(["rouge1", "rouge2", "rougeL"], ["rougeLsum", "rouge1"]),
        ),
        Parameter(
            "use_aggregator",
            bool,
            True,
            convention="aggregate",
            spelling={True: "bootstrap", False: "per_sample"},
        ),
        USE_STEMMER,
        Parameter(
            "tokenizer",
            Literal["str.split", "list"] | None,
            None,
            write=_tokenizer,
            names_function=True,
        ),
        Parameter("key", _TYPE | None, None, write=rouge_key, method="get", offers=_types),
    ),
    conventions={"tokeniser": "ascii"},
    declare=_declare,
    render=_render,
    layouts=(AS_GIVEN, (lowered,), (tokenised,)),
)

APIS = (ROUGE,)
USUAL = tuple(Usual(metric, ROUGE) for metric in ROUGE.metrics)
