"""Splits that rescale a text metric, or ask for it sentence by sentence."""

from collections.abc import Sequence
from dataclasses import replace

from metricparity.model.texts import TASK, texts_of
from metricparity.recipes.goal import Goal, Layer, Parts, Split, after, need
from metricparity.recipes.source import Names
from metricparity.recipes.texts import LISTS, relisted, sentences
from metricparity.reference.metrics.chrf import chrf_counts

MAX_CALLS = 200
"""A loop over more sentences than this would take evaluate minutes."""


def _of_text(goal: Goal) -> Goal:
    need(goal.inputs.task == TASK)
    return goal


def _rescaled(goal: Goal) -> Goal:
    percent = goal.then(_of_text).effective["scale"] == "percent"
    title, operator = ("to percent", "*") if percent else ("to a fraction", "/")
    layer = Layer(title, after=(f"result = np.array(result) {operator} 100",))
    scaled = goal.wrapped(layer).asking(scale="fraction" if percent else "percent")
    return replace(scaled, magnification=goal.magnification * (100 if percent else 1))


def _averaged(goal: Goal) -> Goal:
    need(not goal.inputs.batched)
    if goal.effective["aggregate"] == "per_sample":
        return goal
    need(goal.effective["aggregate"] == "mean")
    need(goal.effective.get("score_sums", "accurate") == "accurate")
    layer = Layer("mean of the sentences", after=("result = np.mean(result)",))
    return goal.wrapped(layer).asking(aggregate="per_sample")


def _sentence_by_sentence(goal: Goal) -> Sequence[Goal]:
    goal = goal.then(_averaged)
    need(goal.inputs.rows <= MAX_CALLS and goal.names == Names())
    true, pred = goal.names.true, goal.names.pred
    lines = tuple(
        f"{name} = {rows}[row : row + 1].tolist()"
        for name, rows in ((LISTS.true, true), (LISTS.pred, pred))
    )
    title = "one call per sentence"
    looping = goal.wrapped(Layer(title, loop=f"for row in range(len({true})):"))
    whole = goal.definition.metric.by_name["aggregate"].default
    turn = looping.wrapped(Layer(title, lines)).asking(aggregate=whole)
    rows = (goal.inputs.only(slice(row, row + 1)) for row in range(goal.inputs.rows))
    return [replace(turn, inputs=inputs, names=LISTS) for inputs in rows]


def _joined(goal: Goal) -> Goal:
    need(goal.effective["aggregate"] == "joined" and not goal.inputs.batched)
    goal = goal.then(sentences)
    lines = (
        f'{LISTS.true} = [" ".join({goal.names.true})]',
        f'{LISTS.pred} = [" ".join({goal.names.pred})]',
    )
    return relisted(goal, "join the sentences", lines).asking(aggregate="corpus")


def _both_ways(goal: Goal) -> Sequence[Goal]:
    """At beta 0, chrF is the mean precision. With the sides swapped, it is the mean recall."""
    effective, inputs = goal.effective, texts_of(goal.inputs)
    need(effective.get("order_mean") == "rates" and effective["aggregate"] == "corpus")
    need(effective["unmatched_reference"] == "counted" and goal.names == Names())
    need(not inputs.several and not inputs.batched)
    need(chrf_counts(inputs, goal.definition).sum(axis=0)[:, 1:].all())
    only = f"[text for (text,) in {goal.names.true}]"
    lines = (
        f"{LISTS.true} = {only if inputs.listed else f'{goal.names.true}.tolist()'}",
        f"{LISTS.pred} = {goal.names.pred}.tolist()",
    )
    goal = relisted(goal, "both ways", lines, listed=False)
    factor, both = effective["beta"] ** 2, f"{LISTS.true}, {LISTS.pred}"
    combining = (
        "p, r = result.astype(float)",
        f"result = {1 + factor!r} * p * r / ({factor!r} * p + r) if r else 0.0",
    )
    head = f"for {both} in [({both}), ({LISTS.pred}, {LISTS.true})]:"
    forward = goal.wrapped(Layer("F of precision and recall", after=combining, loop=head))
    forward = forward.asking(order_mean="scores", beta=0.0)
    backward = forward.reading(y_true=goal.inputs.y_pred, y_pred=goal.inputs.y_true)
    return [forward, backward.asking(short_reference="counted")]


_WAYS: tuple[tuple[int, Parts], ...] = (
    (2, after(_averaged)),
    (2, after(_joined)),
    (5, _sentence_by_sentence),
    (7, _both_ways),
)

SPLITS = (
    Split(1, after(_rescaled)),
    *(Split(cost, after(_of_text, parts)) for cost, parts in _WAYS),
    *(Split(cost + 1, after(_rescaled, parts)) for cost, parts in _WAYS),
)
