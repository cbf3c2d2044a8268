"""torchmetrics' scores for translations. SacreBLEUScore has only sacreBLEU's tokenisers."""

from functools import partial
from typing import Annotated, Literal

from pydantic import Field

from metricparity.adapters.torchmetrics.texts import NESTED, render_text, text_metric
from metricparity.apis.adapter import Usual
from metricparity.apis.api import Call
from metricparity.apis.declarations import Defect, reject_if
from metricparity.apis.parameters import Parameter
from metricparity.apis.texts import (
    AMOUNT,
    LOWERCASE,
    ORDER,
    WORD_ORDER,
    chrf_whitespace,
    require_known_characters,
)
from metricparity.model.conventions import Settings
from metricparity.model.texts import TOKENS
from metricparity.recipes.goal import AS_GIVEN
from metricparity.recipes.texts import lowered, shortest_first, single_spaced, tokenised, trimmed

SMOOTHS_TOO_LATE = Defect(
    id="torchmetrics-bleu-smooths-too-late",
    title="smooth=True still gives 0 when an order has no match, which is what smoothing is for",
    versions="torchmetrics>=1.9",
    apis=("BLEUScore", "bleu_score", "SacreBLEUScore", "sacre_bleu_score"),
    case="bleu/add-k-without-a-4-gram",
)

UNMATCHED_REFERENCE_DROPPED = Defect(
    id="torchmetrics-chrf-drops-reference",
    title="chrF leaves out a reference that its prediction does not match at all, "
    "so empty predictions cost nothing",
    versions="torchmetrics>=1.9",
    apis=("CHRFScore", "chrf_score"),
    case="chrf/empty-prediction",
)

DEFECTS = (SMOOTHS_TOO_LATE, UNMATCHED_REFERENCE_DROPPED)


def _declare_bleu(call: Call) -> Settings:
    weights = call["weights"]
    unfit = weights is not None and len(weights) != call["n_gram"]
    reject_if(unfit, "ValueError", "there must be a weight for each order")
    if call.settings["tokeniser"] == "intl":
        absent = not call.installed.has("regex")
        reject_if(absent, "ModuleNotFoundError", "the tokeniser intl needs the package regex")
        require_known_characters(call)
    late = call["smooth"] and call.suffers(SMOOTHS_TOO_LATE)
    return {"unmatched_order": "zero" if late else "smoothed"}


_N_GRAM = Parameter("n_gram", ORDER, 4, convention="max_order")
_SMOOTH = Parameter(
    "smooth", bool, False, convention="smoothing", spelling={False: "none", True: "add_k"}
)
_WEIGHTS = Parameter(
    "weights",
    Annotated[list[Annotated[float, Field(ge=0, le=1)]], Field(min_length=1)] | None,
    None,
    convention="order_weights",
    samples=([0.4, 0.3, 0.2, 0.1], [1.0, 0.0, 0.0, 0.0], [0.5, 0.5]),
)

_bleu = partial(
    text_metric,
    metrics=("bleu",),
    conventions={
        "tokeniser": "whitespace",
        "lowering": "after",
        "trim": "none",
        "reference_length": "closest_first",
    },
    declare=_declare_bleu,
    render=partial(render_text, rows=NESTED),
)

BLEU = _bleu(
    "BLEUScore",
    "bleu_score",
    parameters=(_N_GRAM, _SMOOTH, _WEIGHTS),
    layouts=(AS_GIVEN, (lowered,), (tokenised, shortest_first)),
)

SACRE_BLEU = _bleu(
    "SacreBLEUScore",
    "sacre_bleu_score",
    parameters=(
        _N_GRAM,
        _SMOOTH,
        Parameter(
            "tokenize",
            Literal["13a", "none", "intl", "zh", "char"],
            "13a",
            convention="tokeniser",
            spelling={"none": "whitespace"},
        ),
        LOWERCASE,
        _WEIGHTS,
    ),
    layouts=(AS_GIVEN, (trimmed, lowered)),
)


def _declare_chrf(call: Call) -> Settings:
    dropped = call.inputs.rows > 1 and call.suffers(UNMATCHED_REFERENCE_DROPPED)
    return {"unmatched_reference": "dropped" if dropped else "counted"}


def _chrf_end(call: Call) -> str:
    # The class squeezes the scores of a single sentence.
    return "[1].reshape(-1).numpy()" if call["return_sentence_level_score"] else ".numpy()"


CHRF = text_metric(
    "CHRFScore",
    "chrf_score",
    metrics=("chrf",),
    parameters=(
        Parameter("n_char_order", ORDER, 6, convention="char_order"),
        Parameter("n_word_order", WORD_ORDER, 2, convention="word_order"),
        Parameter("beta", AMOUNT, 2.0, convention="beta"),
        LOWERCASE,
        chrf_whitespace("plain_removed"),
        Parameter(
            "return_sentence_level_score",
            bool,
            False,
            convention="aggregate",
            spelling={False: "corpus", True: "per_sample"},
        ),
    ),
    conventions={"short_reference": "counted", "order_mean": "scores", "choice_dtype": "float32"},
    declare=_declare_chrf,
    render=partial(render_text, rows=NESTED, end=_chrf_end),
    layouts=(AS_GIVEN, (single_spaced,)),
)

APIS = (*BLEU, *SACRE_BLEU, *CHRF)
USUAL = (
    Usual("bleu", BLEU[0], lambda inputs: inputs.prediction == TOKENS),
    Usual("bleu", SACRE_BLEU[0]),
    Usual("chrf", CHRF[0]),
)
