"""Steps on texts. They rewrite each sentence, or arrange a row's references."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from metricparity.model.texts import SENTENCES, TOKENS, as_rows, texts_of
from metricparity.recipes.goal import Goal, Layer, need
from metricparity.recipes.source import INDENT, WIDTH, Names, indented, literal
from metricparity.reference.stages.tokenise import RULES

LISTS = Names("truth", "predicted")
"""Where the steps on texts leave the rows, as plain lists."""


def listing(name: str, item: str, source: str) -> str:
    """`name = [item for source]`, broken over lines if it is long."""
    whole = f"{name} = [{item} for {source}]"
    return whole if len(whole) <= WIDTH else f"{name} = [\n{INDENT}{item}\n{INDENT}for {source}\n]"


def as_plain_lists(names: Names) -> list[str]:
    line = f"{LISTS.true}, {LISTS.pred} = {names.true}.tolist(), {names.pred}.tolist()"
    return [] if names == LISTS else [line]


def each_text(expression: str, names: Names, listed: bool) -> list[str]:
    """Lines that put an expression of `text` in place of each prediction and reference."""
    truth = (f"[{expression} for text in texts]", "texts") if listed else (expression, "text")
    return [
        listing(LISTS.true, truth[0], f"{truth[1]} in {names.true}"),
        listing(LISTS.pred, expression, f"text in {names.pred}"),
    ]


def relisted(goal: Goal, title: str, lines: Sequence[str], **facts: Any) -> Goal:
    """Runs lines that set both `LISTS`, so that declarations see the rows that the library will."""
    scope = goal.run(lines)
    truth, predicted = as_rows(scope[LISTS.true]), as_rows(scope[LISTS.pred])
    inputs = replace(goal.inputs, y_true=truth, y_pred=predicted, **facts)
    return replace(goal, inputs=inputs, names=LISTS).wrapped(Layer(title, tuple(lines)))


def _rewritten(
    goal: Goal, title: str, expression: str, setup: Sequence[str] = (), form: str = SENTENCES
) -> Goal:
    lines = each_text(expression, goal.names, texts_of(goal.inputs).listed)
    return relisted(goal, title, [*setup, *lines], prediction=form)


def sentences(goal: Goal) -> Goal:
    tokens = texts_of(goal.inputs).tokens
    return _rewritten(goal, "join tokens", '" ".join(text)') if tokens else goal


def trimmed(goal: Goal) -> Goal:
    trim = goal.effective.get("trim", "none")
    if trim == "none" or texts_of(goal.inputs).tokens:
        return goal.asking(trim="none")
    stripped = "text.rstrip()" if trim == "end" else "text.strip()"
    return _rewritten(goal, "trim", stripped).asking(trim="none")


def lowered(goal: Goal) -> Goal:
    if goal.effective["case"] == "kept":
        return goal
    need(goal.effective.get("lowering") != "after")
    return _rewritten(goal.then(sentences), "lower case", "text.lower()").asking(case="kept")


def _raw(text: str) -> str:
    return f'r"{text}"' if "\\" in text else literal(text)


def tokenised(goal: Goal) -> Goal:
    """Leaves nothing for the library to do to a sentence but to split it at white space."""
    late = goal.effective.get("lowering") == "after"
    goal = goal.then(trimmed) if late else goal.then(trimmed, lowered)
    name = goal.effective["tokeniser"]
    if name == "characters":
        # Numbers hide letter case and line breaks.
        need(not late and goal.definition.metric.name != "rouge_lsum")
        points = '" ".join(str(ord(c)) for c in text)'
        goal = _rewritten(goal.then(sentences), "number the characters", points)
    elif name != "whitespace":
        need(name in RULES)
        rules = [f"({_raw(pattern)}, {_raw(new)})," for pattern, new in RULES[name]]
        loop = ["for pattern, new in rules:", f"{INDENT}text = re.sub(pattern, new, text)"]
        setup = ["import re", "rules = [", *indented(rules), "]", "def tokenise(text):"]
        setup += indented([*loop, "return text"])
        goal = _rewritten(goal.then(sentences), f"tokenise as {name}", "tokenise(text)", setup)
        goal = goal.asking(separators="any")
    return goal.asking(tokeniser="whitespace").then(lowered)


def token_lists(goal: Goal) -> Goal:
    goal = goal.then(tokenised)
    if texts_of(goal.inputs).tokens:
        return goal
    return _rewritten(goal, "split into tokens", "text.split()", form=TOKENS)


def single_spaced(goal: Goal) -> Goal:
    """Leaves only single, plain spaces, on which all ways to treat white space agree."""
    if "spaces" in goal.effective:
        need(goal.effective["spaces"] == "removed")
    else:
        goal = goal.then(tokenised)
        need(goal.effective["separators"] == "any")
    if not texts_of(goal.inputs).tokens:
        goal = _rewritten(goal, "single spaces", '" ".join(text.split())')
    return goal.asking(separators="plain", spaces="plain_removed")


def without_spaces(goal: Goal) -> Goal:
    if goal.effective["tokeniser"] != "char":
        return goal
    bare = _rewritten(goal.then(sentences), "remove spaces", '"".join(text.split())')
    return bare.asking(tokeniser="characters", trim="none")


def _with_references(goal: Goal, title: str, expression: str, setup: Sequence[str] = ()) -> Goal:
    rearranged = listing(LISTS.true, expression, f"texts in {LISTS.true}")
    return relisted(goal, title, [*as_plain_lists(goal.names), *setup, rearranged])


def shortest_first(goal: Goal) -> Goal:
    """Orders each row's references, so that the first of two as close is the shorter."""
    if goal.effective.get("reference_length") != "closest":
        return goal
    need(goal.effective["tokeniser"] == "whitespace")
    length = "len" if texts_of(goal.inputs).tokens else "lambda text: len(text.split())"
    ordered = _with_references(goal, "shortest reference first", f"sorted(texts, key={length})")
    return ordered.asking(reference_length="closest_first")


def evened(goal: Goal) -> Goal:
    """Gives every row as many references. A repeated one changes no maximum."""
    if len(texts_of(goal.inputs).reference_counts) == 1:
        return goal
    most = f"most = max(map(len, {LISTS.true}))"
    return _with_references(goal, "repeat references", "(texts * most)[:most]", [most])


def visible_spaces(goal: Goal) -> Goal:
    """Moves white space to private code points, so that a library cannot strip it."""
    need(goal.effective["tokeniser"] == "characters")
    goal = goal.then(trimmed, sentences)
    need(all(max(text, default="") < chr(0xF0000) for text in texts_of(goal.inputs).sentences()))
    moved = '"".join(chr(0xF0000 + ord(c)) if c.isspace() else c for c in text)'
    return _rewritten(goal, "protect white space", moved).asking(trim="both")
