"""Tokenise: how a sentence becomes the units that are compared."""

import re
import unicodedata
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache
from typing import Self

from metricparity.model.conventions import Convention, Stage
from metricparity.model.definition import Definition
from metricparity.model.texts import TOKENS
from metricparity.reference.sequences import Tokens
from metricparity.reference.stages.stemming import stem

type Rules = Sequence[tuple[str, str]]
"""Patterns and their replacements, after which white space alone parts the tokens."""

_APART = r" \1 "
_MTEVAL_PUNCTUATION = (
    (r"([!-&(-+/:-@\[-`{-~])", _APART),
    (r"([^0-9])([.,])", r"\1 \2 "),
    (r"([.,])([^0-9])", r" \1 \2"),
    (r"([0-9])-", r"\1 - "),
)
_MTEVAL_MARKUP = (
    ("<skipped>", ""),
    (r"-\n", ""),
    ("&quot;", '"'),
    ("&amp;", "&"),
    ("&lt;", "<"),
    ("&gt;", ">"),
)
# sacreBLEU means to name the ideographs from U+20000, but its escapes name U+2001 to U+2A6D.
_SACREBLEU_CHINESE = (
    r"([\u2001-\u2a6d\u2e80-\u2fdf\u2ff0-\u303f\u3100-\u312f\u31a0-\u31ef])",
    r"([\u3200-\u4db5\u4e00-\u9fbb\uf900-\ufa2d\ufa30-\ufa6a\ufa70-\ufad9])",
    r"([\ufe10-\ufe1f\ufe30-\ufe4f\uff00-\uffef])",
)

RULES: Mapping[str, Rules] = {
    "whitespace": (),
    "13a": (*_MTEVAL_MARKUP, ("^|$", " "), *_MTEVAL_PUNCTUATION),
    "zh": (
        (r"^\s+|(?<!\s)\s+$", ""),
        *((characters, _APART) for characters in _SACREBLEU_CHINESE),
        *_MTEVAL_PUNCTUATION,
    ),
    "char": ((r"(\S)", _APART),),
    "ascii": ((r"[^A-Za-z0-9\s]", " "),),
    "words": (
        (r"[^A-Za-z0-9\s\xc0-\U0010ffff]|[\u2010-\u205e\u3001-\u3003\u0964]", " "),
        (r"[\u3008-\u301f\uff01-\uff0f\uff1a-\uff20\uff5b-\uff65]", " "),
        (r"([\u3040-\u30ff\u3400-\u9fff\U00020000-\U0003ffff])", _APART),
    ),
}

_TOKENISERS = {
    "whitespace": "Any white space parts the tokens, so punctuation sticks to its word.",
    "13a": "WMT's rule: ASCII punctuation is split off, except within numbers. "
    "Chinese is not split.",
    "intl": "All Unicode punctuation and symbols are split off, except within numbers.",
    "zh": "Each Chinese character is a token, and ASCII punctuation is split off.",
    "char": "Each character is a token, except white space.",
    "characters": "Each character is a token, and so is each space.",
    "words": "Words in any script, without punctuation. Each Chinese character or kana is a token.",
    "ascii": "Only runs of a-z and 0-9 are kept. Chinese and other scripts vanish, "
    "so even identical sentences in them score 0.",
}

_TOKENISER = Convention(
    name="tokeniser",
    stage=Stage.TRANSFORM,
    summary="How a sentence is split into tokens. A list of tokens is joined by spaces first.",
    default="whitespace",
    customary=True,
)


def tokeniser(*names: str, keeps_tokens: bool = True) -> Convention:
    """The choice among these. The first is the default, unless tokens come ready."""
    choice = replace(_TOKENISER, values={n: _TOKENISERS[n] for n in names}, default=names[0])
    if not keeps_tokens:
        return choice
    return replace(
        choice,
        default=lambda inputs, stated: "whitespace" if inputs.prediction == TOKENS else names[0],
        default_rule=f"{names[0]} for sentences, and whitespace for lists of tokens",
    )


CASE = Convention(
    name="case",
    stage=Stage.TRANSFORM,
    summary="Whether capital letters differ from small ones.",
    values={
        "kept": "A capital letter makes another token.",
        "lower": "All text is put in lower case.",
    },
    default="kept",
)

LOWERING = Convention(
    name="lowering",
    stage=Stage.TRANSFORM,
    summary="When text is put in lower case. It shows on a Greek final sigma, or on &QUOT;.",
    values={"before": "Before it is split.", "after": "Token by token, after it is split."},
    default="before",
    applies=lambda scope: (
        scope.effective["case"] == "lower" and scope.effective["tokeniser"] != "whitespace"
    ),
    applies_to="case lower, with a tokeniser other than whitespace",
    marginal=True,
)

TRIM = Convention(
    name="trim",
    stage=Stage.TRANSFORM,
    summary="Which white space around a sentence is removed before it is split.",
    values={
        "none": "White space around a sentence stays.",
        "end": "White space at its end is removed.",
        "both": "White space at both of its ends is removed.",
    },
    default="none",
    applies=lambda scope: scope.effective["tokeniser"] in ("13a", "intl", "characters"),
    applies_to="the tokenisers 13a, intl and characters",
    marginal=True,
)

SEPARATORS = Convention(
    name="separators",
    stage=Stage.TRANSFORM,
    summary="Which white space parts two words.",
    values={
        "any": "Any white space does.",
        "plain": "A single tab, line break or no-break space does not, so two words become one.",
    },
    default="any",
    applies=lambda scope: scope.effective["tokeniser"] == "whitespace",
    applies_to="the tokeniser whitespace",
    marginal=True,
)

STEMMING = Convention(
    name="stemming",
    stage=Stage.TRANSFORM,
    summary="Whether the forms of an English word count as one.",
    values={
        "none": "Words are compared as they are written.",
        "porter": "Words of four or more letters are cut to their Porter stem, as NLTK finds it.",
    },
    default="none",
)

_STEMMED_FROM = 4


@dataclass(frozen=True)
class Splitter:
    """Gives the tokens of a sentence. Equal ones split alike, so counts can be kept by them."""

    tokeniser: str
    case: str
    lowering: str
    trim: str
    separators: str
    stemming: str

    @classmethod
    def of(cls, definition: Definition) -> Self:
        conventions = (_TOKENISER, CASE, LOWERING, TRIM, SEPARATORS, STEMMING)
        return cls(*(definition.get(c.name, c.default) for c in conventions))

    def __call__(self, sentence: str) -> Tokens:
        lowering = self.lowering if self.case == "lower" else None
        if self.trim != "none":
            sentence = sentence.rstrip() if self.trim == "end" else sentence.strip()
        tokens = self._split(sentence.lower() if lowering == "before" else sentence)
        if lowering == "after":
            tokens = [token.lower() for token in tokens]
        if self.stemming == "porter":
            tokens = [stem(token) if len(token) >= _STEMMED_FROM else token for token in tokens]
        return tokens

    def _split(self, sentence: str) -> Tokens:
        if self.tokeniser == "characters":
            return sentence
        if (self.tokeniser, self.separators) == ("whitespace", "plain"):
            return list(filter(None, re.split(r"\s{2,}| ", sentence.strip())))
        for pattern, replacement in _compiled(self.tokeniser):
            sentence = pattern.sub(replacement, sentence)
        return sentence.split()


@cache
def _compiled(name: str) -> list[tuple[re.Pattern[str], str]]:
    rules = _international() if name == "intl" else RULES[name]
    return [(re.compile(pattern), replacement) for pattern, replacement in rules]


def _international() -> Rules:
    # Unicode has no number, punctuation or symbol beyond its first two planes.
    kinds = "".join(unicodedata.category(chr(point))[0] for point in range(0x20000))
    number, punctuation, symbol = (
        "".join(rf"\U{run.start():08x}-\U{run.end() - 1:08x}" for run in re.finditer(kind, kinds))
        for kind in ("N+", "P+", "S+")
    )
    return (
        (f"([^{number}])([{punctuation}])", r"\1 \2 "),
        (f"([{punctuation}])([^{number}])", r" \1 \2"),
        (f"([{symbol}])", _APART),
    )
