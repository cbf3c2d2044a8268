"""evaluate's scores for translations. sacreBLEU computes two of them, and NLTK one."""

from typing import Literal

from metricparity.adapters.evaluate.calling import text_module
from metricparity.apis.adapter import Usual
from metricparity.apis.api import Call
from metricparity.apis.declarations import reject_if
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
from metricparity.model.texts import texts_of
from metricparity.recipes.goal import AS_GIVEN
from metricparity.recipes.texts import evened, lowered, tokenised, trimmed
from metricparity.reference.stages.tokenise import Splitter


def _declare_even(call: Call) -> Settings:
    uneven = len(texts_of(call.inputs).reference_counts) > 1
    reject_if(uneven, "ValueError", "every row must have the same number of references")
    return {}


def _declare_sacrebleu(call: Call) -> Settings:
    _declare_even(call)
    require_known_characters(call)
    return {}


SACREBLEU = text_module(
    name="sacrebleu",
    metrics=("bleu",),
    key="score",
    parameters=(
        Parameter(
            "smooth_method",
            Literal["exp", "none", "floor", "add-k"],
            "exp",
            convention="smoothing",
            spelling={"add-k": "add_k"},
        ),
        Parameter("smooth_value", AMOUNT | None, None, convention="smoothing_value"),
        Parameter("force", bool, False),
        LOWERCASE,
        Parameter(
            "tokenize",
            Literal["13a", "none", "intl", "zh", "char"] | None,
            None,
            convention="tokeniser",
            spelling={None: "13a", "none": "whitespace"},
        ),
        Parameter(
            "use_effective_order",
            bool,
            False,
            convention="orders",
            spelling={False: "all", True: "effective"},
        ),
    ),
    conventions={"trim": "end", "scale": "percent"},
    declare=_declare_sacrebleu,
    layouts=((evened,), (tokenised, evened)),
)

# `list` and `str.split` are the tokenisers that need no code of the user's own.
_TOKENIZER = Parameter(
    "tokenizer",
    Literal["str.split", "list"],
    None,
    convention="tokeniser",
    spelling={None: "13a", "str.split": "whitespace", "list": "characters"},
    names_function=True,
)
_AROUND_TOKENIZER = (AS_GIVEN, (trimmed, lowered), (tokenised,))


def _declare_bleu(call: Call) -> Settings:
    split, rows = Splitter.of(call.computes({}).definition), texts_of(call.inputs).pairs
    predicted = any(split(sentence) for sentence, _ in rows)
    expected = any(all(map(split, references)) for _, references in rows)
    reject_if(not (predicted and expected), "ZeroDivisionError", "a side has no tokens")
    return {}


BLEU = text_module(
    name="bleu",
    metrics=("bleu",),
    parameters=(
        _TOKENIZER,
        Parameter("max_order", ORDER, 4, convention="max_order"),
        Parameter(
            "smooth", bool, False, convention="smoothing", spelling={False: "none", True: "add_one"}
        ),
    ),
    conventions={"trim": "none", "reference_length": "shortest"},
    declare=_declare_bleu,
    downloads=True,
)

GOOGLE_BLEU = text_module(
    name="google_bleu",
    metrics=("gleu",),
    parameters=(
        _TOKENIZER,
        Parameter("min_len", ORDER, 1, convention="min_order"),
        Parameter("max_len", ORDER, 4, convention="max_order"),
    ),
    layouts=_AROUND_TOKENIZER,
)

CHRF = text_module(
    name="chrf",
    metrics=("chrf",),
    key="score",
    parameters=(
        Parameter("char_order", ORDER, 6, convention="char_order"),
        Parameter("word_order", WORD_ORDER, 0, convention="word_order"),
        Parameter("beta", AMOUNT, 2, convention="beta"),
        LOWERCASE,
        chrf_whitespace("removed"),
        Parameter(
            "eps_smoothing",
            bool,
            False,
            convention="order_mean",
            spelling={False: "rates", True: "scores"},
        ),
    ),
    conventions={"scale": "percent"},
    declare=_declare_even,
    layouts=((evened,),),
)

APIS = (SACREBLEU, BLEU, GOOGLE_BLEU, CHRF)
USUAL = tuple(Usual(api.metrics[0], api) for api in (SACREBLEU, GOOGLE_BLEU, CHRF))
