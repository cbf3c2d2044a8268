"""What the names of columns say about them."""

import re
from collections.abc import Sequence
from fnmatch import fnmatchcase
from itertools import dropwhile
from typing import Literal

from metricparity.errors import InputError, quoted, suggestion

type Role = Literal["score", "pred", "true", "label", "key", "weight"]

# The first role with a word in the name wins: `pred_prob` is a score, `predicted_label` no truth.
_WORDS: dict[Role, str] = {
    "score": "prob probs proba probas probability probabilities score scores logit logits softmax "
    "sigmoid yprob yscore 概率 预测概率",
    "pred": "pred preds predict predicted prediction predictions ypred yhat hat output outputs "
    "forecast estimate hyp hypothesis hypotheses candidate 预测 预测值 预测标签 预测类别",
    "true": "true truth actual actuals gold gt target targets ref reference references observed "
    "expected ytrue groundtruth 真实 真实值 真实标签 真实类别 实际值",
    "label": "label labels class relevance y ytest 标签 类别",
    "key": "id idx index guid uid",
    "weight": "weight weights",
}
_ROLES = {role: set(words.split()) for role, words in _WORDS.items()}
_OUTPUTS = _ROLES["score"] | _ROLES["pred"]
_TOKEN = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+|[^\W\d_A-Za-z]+")
_LONGEST_NAME = 6


def words(name: str) -> list[str]:
    return [word.lower() for word in _TOKEN.findall(name)]


def folded(name: object) -> str:
    """A name without its case, spaces and punctuation."""
    return re.sub(r"[\W_]+", "", str(name)).casefold()


def role_of(name: str) -> Role | None:
    parts = words(name)
    if not parts or len(parts) > _LONGEST_NAME:
        return None
    if parts[0] == "p":
        return None if "value" in parts else "score"
    return next((role for role, known in _ROLES.items() if known & {*parts, folded(name)}), None)


def says_only_truth(name: str) -> bool:
    """`true_label` does. `ref_id` and `target_language` may be something else."""
    known = _ROLES["true"] | _ROLES["label"]
    return folded(name) in known or known.issuperset(words(name))


def subject(name: str) -> list[str]:
    """The words that say whose score it is: `cat` of `prob_cat`, `cat_prob` and `.pred_cat`."""
    parts = words(re.sub(r"(?<=\d)\.0\b", "", name))
    while parts and parts[-1] in _ROLES["score"]:
        parts.pop()
    return list(dropwhile(lambda word: word == "p" or word in _OUTPUTS, parts))


def says_only_predicted(name: str) -> bool:
    """`pred` and `.pred_class` do. `.pred_cat` is a score."""
    return (_ROLES["pred"] | _ROLES["label"]).issuperset(words(name))


def is_unnamed(name: str) -> bool:
    """Whether the header was empty, as that of a data frame's index is."""
    return bool(re.fullmatch(r"(column|Unnamed:) \d+", name))


def with_role(names: Sequence[str], role: Role) -> list[str]:
    return [name for name in names if role_of(name) == role]


def named(pattern: str, names: Sequence[str], flag: str, title: str) -> list[str]:
    """The columns that a flag names: one, those that match a pattern, or several with commas."""
    if pattern in names:
        return [pattern]
    if re.search(r"[*?[]", pattern):
        found = [name for name in names if fnmatchcase(name.casefold(), pattern.casefold())]
    else:
        found = [name for name in names if folded(name) == folded(pattern)]
        if len(found) > 1:
            raise InputError(
                f"{flag} {quoted(pattern)} may mean {quoted(found)}. Spell it exactly."
            )
    if "," in pattern and not found:
        parts = (part.strip() for part in pattern.split(","))
        found = [name for part in parts for name in named(part, names, flag, title)]
    if not found:
        raise InputError(
            f"{flag}: {title} has no column {quoted(pattern)}. {suggestion(pattern, names)}"
        )
    return found


def _shared_start(names: Sequence[str]) -> str:
    first, last = min(names), max(names)
    return next((first[:n] for n, letter in enumerate(first) if letter != last[n]), first)


def remainders(names: Sequence[str]) -> list[str]:
    """What tells the names apart: `cat` and `cow` of `prob_cat` and `prob_cow`."""
    start = re.sub(r"\d+$", "", _shared_start(names))
    if not all(name[len(start) :][:1].isdigit() for name in names):
        start = re.sub(r"[^\W_]+$", "", start)
    rests = [name[len(start) :] for name in names]
    end = re.sub(r"^[^\W_]+", "", _shared_start([rest[::-1] for rest in rests])[::-1])
    return [rest.removesuffix(end) for rest in rests]


def are_siblings(names: Sequence[str]) -> bool:
    """Whether the names differ in one part only, as those of one model's outputs do."""
    return len(names) > 1 and all(
        rest and rest != name for rest, name in zip(remainders(names), names, strict=True)
    )
