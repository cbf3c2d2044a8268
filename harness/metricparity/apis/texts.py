"""What the records of text metrics share: how rows become the lists that libraries take."""

import unicodedata
from collections.abc import Callable, Mapping
from typing import Annotated, Literal

from pydantic import Field

from metricparity.apis.api import Call
from metricparity.apis.declarations import ComputesSeveral, undeclared_if
from metricparity.apis.parameters import Parameter, Wish
from metricparity.model.conventions import Settings
from metricparity.model.texts import texts_of
from metricparity.recipes.source import Names, literal
from metricparity.recipes.texts import LISTS, as_plain_lists, each_text, listing
from metricparity.reference.metrics.bleu import HIGHEST_ORDER

type Rows = Callable[[Call, Names], tuple[list[str], Names]]
"""Gives the lines that bring the rows into an API's containers, and their names."""

ORDER = Annotated[int, Field(ge=1, le=HIGHEST_ORDER)]
WORD_ORDER = Annotated[int, Field(ge=0, le=HIGHEST_ORDER)]
AMOUNT = Annotated[float, Field(ge=0, le=1000)]

LOWERCASE = Parameter(
    "lowercase", bool, False, convention="case", spelling={False: "kept", True: "lower"}
)

ROUGE_METRICS = {
    "rouge1": "rouge1",
    "rouge2": "rouge2",
    "rougeL": "rouge_l",
    "rougeLsum": "rouge_lsum",
}
SQUAD_PARTS = {key: {"metric": f"squad_{key}"} for key in ("exact_match", "f1")}

SQUAD_KEY = Parameter(
    "key",
    Literal["exact_match", "f1"] | None,
    None,
    write=lambda wish: wish.definition.metric.name.removeprefix("squad_"),
    method="get",
)

USE_STEMMER = Parameter(
    "use_stemmer", bool, False, convention="stemming", spelling={False: "none", True: "porter"}
)


def chrf_whitespace(otherwise: str) -> Parameter:
    spelling = {False: otherwise, True: "kept"}
    return Parameter("whitespace", bool, False, convention="spaces", spelling=spelling)


def as_lists(
    call: Call, names: Names, *, nested: bool = False, joined: bool = True
) -> tuple[list[str], Names]:
    """The lines that make plain lists of the rows, and their names.

    `nested` puts a lone reference in a list, and `joined` makes sentences of lists of tokens.
    """
    inputs, lines = texts_of(call.inputs), as_plain_lists(names)
    if inputs.tokens and joined:
        lines = each_text('" ".join(text)', names, inputs.listed)
    if nested and not inputs.listed:
        lines.append(listing(LISTS.true, "[text]", f"text in {LISTS.true}"))
    return lines, LISTS


def as_squad(call: Call, names: Names) -> tuple[list[str], Names]:
    """Likewise, as the records that SQuAD's scorers take."""
    lines, lists = as_lists(call, names, nested=True)
    answers = '{"text": texts, "answer_start": [0] * len(texts)}'
    truth = f'{{"id": str(i),\n     "answers": {answers}}}'
    predicted = '{"id": str(i), "prediction_text": text}'
    return [
        *lines,
        listing(lists.true, truth, f"i, texts in enumerate({lists.true})"),
        listing(lists.pred, predicted, f"i, text in enumerate({lists.pred})"),
    ], lists


def picked(call: Call, parts: Mapping[str, Settings]) -> Settings | ComputesSeveral:
    """Declares a call that returns a mapping: the part under its `key`, or else all of them."""
    if call["key"] is None:
        return ComputesSeveral({key: call.computes(part) for key, part in parts.items()})
    undeclared_if(call["key"] not in parts, "the call does not compute that key")
    return parts[call["key"]]


def picking(call: Call, otherwise: str | None = None) -> str:
    """The code that takes the value under the call's `key`, if it has one, from its result."""
    key = call["key"] if "key" in call.api.by_name else otherwise
    return "" if key is None else f"[{literal(key)}]"


def rouge_key(wish: Wish) -> str:
    return next(k for k, name in ROUGE_METRICS.items() if name == wish.definition.metric.name)


def require_one_reference(call: Call) -> None:
    undeclared_if(texts_of(call.inputs).listed, "it is not meant for lists of references")


def require_known_characters(call: Call) -> None:
    """The tokeniser intl goes by Unicode's categories, of which a library may know more."""
    if call.settings["tokeniser"] == "intl":
        characters = set().union(*texts_of(call.inputs).sentences())
        unknown = any(unicodedata.category(character) == "Cn" for character in characters)
        undeclared_if(unknown, "a character is newer than this Python's tables of Unicode")
