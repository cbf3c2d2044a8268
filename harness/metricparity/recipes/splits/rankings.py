"""Splits for rankings: other divisors, queries without a relevant item, and one query at a time."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from metricparity.model.inputs import Array
from metricparity.recipes.goal import Goal, Layer, Split, after, need
from metricparity.recipes.rankings import as_ranks, padding_last, ranked, regraded
from metricparity.recipes.source import Names, indented
from metricparity.reference.metrics import METRICS

MAX_QUERIES = 5_000
"""The longest loop. Keras takes some milliseconds to make each metric."""

_FROM_LABEL_RANKING = {"mean_average_precision": "label_ranking_average_precision"}
_FILL = {"zero": "0.0", "one": "1.0", "skipped": "0.0"}


def _has_value(goal: Goal) -> tuple[str, Array]:
    """Code for the queries whose value is their own, and which they are."""
    true = goal.names.true
    code = f"({true} > 0).any(axis=1)"
    if goal.definition.metric.name == "ranking_loss":
        code += f" & ({true} == 0).any(axis=1)"
    return code, goal.run([f"answered = {code}"])["answered"]


def _prepared(goal: Goal) -> Goal:
    goal = goal.then(regraded)
    need(goal.effective.get("padding") != "counted" and goal.effective.get("empty_query") in _FILL)
    return goal


def _mean_of_answered(goal: Goal) -> Goal:
    """Leaves the queries without a value to be filled in afterwards."""
    goal = goal.then(_prepared)
    need(goal.effective["over_queries"] == "mean")
    (code, answered), names, weighted = _has_value(goal), goal.names, goal.inputs.weighted
    need(goal.inputs.weights[answered].any())
    empty, title = goal.effective["empty_query"], "set empty queries aside"
    if empty != "skipped":
        share = f"share = np.average({code}{f', weights={names.weight}' * weighted})"
        filled = "result = result * share" + " + 1 - share" * (empty == "one")
        goal = goal.wrapped(Layer(title, (share,), (filled,)))
    # The truth goes last, since the other lines read it.
    weight = f"{names.weight}[{code}]" if weighted else ""
    goal = goal.preparing(title, pred=f"{names.pred}[{code}]", weight=weight)
    return goal.preparing(title, true=f"{names.true}[{code}]", answered=True)


def _mean_as_pooled(goal: Goal) -> Goal:
    """Pooled recall is the mean recall, once each query weighs 1 / its relevant items."""
    need(goal.definition.metric.name == "recall_at_k")
    goal = goal.then(_mean_of_answered, padding_last)
    need(goal.effective["divisor"] == "relevant")
    names = goal.names
    weight = f"{names.weight if goal.inputs.weighted else 1} / {names.true}.sum(axis=1)"
    goal = goal.preparing("weigh queries alike", weight=weight)
    return goal.asking(over_queries="pooled", weights="used")


def _beyond_the_list(goal: Goal) -> Goal:
    """The places beyond the last item hold no hit, and only enlarge the divisor."""
    goal = goal.then(regraded, padding_last)
    need(goal.effective.get("divisor") == "k")
    k, items = goal.effective["top_k"], goal.inputs.columns
    need(k != "all" and k > items and goal.effective.get("empty_query") != "one")
    layer = Layer("rescale to k", after=(f"result = result * {items} / {k}",))
    return goal.wrapped(layer).asking(top_k=items)


def _as_label_ranking(goal: Goal) -> Goal:
    """On whole lists without ties, the label-ranking average precision is the MAP."""
    need(goal.definition.metric.name in _FROM_LABEL_RANKING)
    goal = goal.then(regraded, padding_last, as_ranks)
    need(goal.effective["top_k"] == "all" and ranked(goal).untied)
    metric = METRICS["label_ranking_average_precision"]
    return replace(goal, definition=metric.define(goal.inputs, goal.definition.settings))


@dataclass(frozen=True)
class _QueryLoop(Layer):
    def around(self, inner: list[str]) -> list[str]:
        *head, picked = self.before
        return [*head, self.loop, *indented([picked, *inner, "by_query[q] = result"]), *self.after]


def _rescaled(goal: Goal) -> tuple[Goal, list[str], str]:
    """The goal with a divisor that libraries have, lines that go back to its own, and that one."""
    divisor, k = goal.effective.get("divisor"), goal.effective.get("top_k")
    relevant, items = "np.maximum(grades, 0).sum(axis=1)", "(grades >= 0).sum(axis=1)"
    cut = items if k == "all" else k
    wanted = {
        "k": f"np.full(len(grades), {k})",
        "listed": items if k == "all" else f"np.minimum({items}, {k})",
        "relevant": relevant,
        "reachable": f"np.minimum({relevant}, {cut})",
    }.get(str(divisor), "")
    averaged = goal.definition.metric.name == "mean_average_precision"
    if averaged and k != "all" and divisor != "found":
        goal = goal.then(padding_last, as_ranks)
        need(goal.inputs.untied)
        top = f"top = np.argsort(-scores)[:, :{k}]"
        lines, used = [top], "np.take_along_axis(grades, top, 1).sum(axis=1)"
        goal = goal.asking(divisor="found")
    elif divisor == "reachable":
        goal, lines, used = goal.asking(divisor="relevant"), [], relevant
    else:
        return goal, [], wanted
    lines += [f"used = {used}", f"wanted = {wanted}"]
    return goal, [*lines, "by_query[answered] *= used[answered] / wanted[answered]"], wanted


def _summary(goal: Goal, divisors: str) -> list[str]:
    summary, inputs = goal.effective["over_queries"], goal.inputs
    weights = [goal.names.weight] * inputs.weighted + [divisors] * (summary == "pooled")
    weights += ["answered"] * (goal.effective["empty_query"] == "skipped")
    counted = " * ".join(weights)
    if summary in ("mean", "pooled"):
        return [f"result = np.average(by_query{f', weights={counted}' if weights else ''})"]
    need(not (summary == "median" and inputs.weighted))
    kept = [f"by_query = by_query[{counted} > 0]"] if weights else []
    lower = "np.sort(by_query)[(len(by_query) - 1) // 2]"
    return [*kept, f"result = {lower if summary == 'median' else f'by_query.{summary}()'}"]


def _query_by_query(goal: Goal) -> Sequence[Goal]:
    goal = goal.then(_prepared)
    goal, rescaling, divisors = _rescaled(goal)
    inputs, names, (code, answered) = goal.inputs, goal.names, _has_value(goal)
    need(inputs.rows <= MAX_QUERIES and inputs.weights[answered].any())
    items = "[q, grades[q] >= 0][None]" if ranked(goal).padding else "[[q]]"
    loop = _QueryLoop(
        "one call per query",
        before=(
            f"grades, scores = {names.true}, {names.pred}",
            f"answered = {code}",
            f"by_query = np.full(len(grades), {_FILL[goal.effective['empty_query']]})",
            f"t, p = grades{items}, scores{items}",
        ),
        loop="for q in np.flatnonzero(answered):",
        after=(*rescaling, *_summary(goal, divisors)),
    )
    goal = replace(goal.wrapped(loop), names=Names("t", "p")).asking(over_queries="mean")
    rows = zip(inputs.y_true[answered], inputs.y_pred[answered], strict=True)
    return [
        goal.reading(
            y_true=t[t >= 0][None], y_pred=p[t >= 0][None], sample_weight=None, answered=True
        )
        for t, p in rows
    ]


SPLITS = (
    Split(1, after(_beyond_the_list)),
    Split(3, after(_mean_of_answered)),
    Split(4, after(_mean_of_answered, after(_beyond_the_list))),
    Split(4, after(_mean_as_pooled)),
    Split(5, after(_as_label_ranking), _FROM_LABEL_RANKING),
    Split(6, after(_as_label_ranking, after(_mean_of_answered)), _FROM_LABEL_RANKING),
    Split(7, _query_by_query),
    Split(8, after(regraded, after(padding_last, _query_by_query))),
    Split(9, after(_beyond_the_list, _query_by_query)),
)
