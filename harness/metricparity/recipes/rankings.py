"""Steps on rankings. They regrade items and rewrite scores; the library ranks and counts."""

from typing import Any

from metricparity.model.inputs import within_unit_interval
from metricparity.model.rankings import Rankings
from metricparity.model.values import Bounds
from metricparity.recipes.goal import Goal, Layout, need
from metricparity.recipes.source import literal
from metricparity.reference.evaluation import value_of
from metricparity.reference.stages.ordering import STRICT_TIES

_DISTINCT_IN_FLOAT32 = 2**23


def ranked(goal: Goal) -> Rankings:
    """The goal's inputs, if they are rankings that no bug has touched."""
    inputs, effective = goal.inputs, goal.effective
    need(isinstance(inputs, Rankings) and not inputs.batched)
    need(effective.get("low_scores") != "missed")
    need(effective.get("padding") in (None, "dropped", "counted"))
    assert isinstance(inputs, Rankings)
    return inputs


def _row_per_query(goal: Goal) -> Goal:
    if goal.effective.get("queries") != "flattened":
        return goal
    true, pred = (f"{name}.reshape(1, -1)" for name in (goal.names.true, goal.names.pred))
    return goal.preparing("one long query", true=true, pred=pred, untied=False)


def _ties_settled(goal: Goal) -> Goal:
    """Where no tie decides, any order of the ties gives the value."""
    if goal.effective.get("ties") != "unspecified":
        return goal
    need(not isinstance(value_of(goal.definition, goal.inputs), Bounds))
    usual = goal.definition.metric.by_name["ties"].default
    # Sharing a place is no order, and can give a value that no order gives.
    return goal.asking(ties="first" if usual == "shared" else usual)


def regraded(goal: Goal) -> Goal:
    """Turns grades into gains, or into 0 and 1. Padding that is dropped stays negative."""
    need(isinstance(goal.inputs, Rankings) and not goal.inputs.batched)
    goal = goal.then(_row_per_query, _ties_settled)
    inputs, effective, true = ranked(goal), goal.effective, goal.names.true
    level, counted = effective.get("relevant"), effective.get("padding") == "counted"
    if effective.get("gain") == "exponential":
        need(not counted)
        title, grades = "exponential gain", f"np.exp2({true}.astype(float)) - 1"
    elif isinstance(level, float):
        title, grades = "relevant or not", f"({true}.astype(float) >= {literal(level)}).astype(int)"
    elif level == "nonzero" and (inputs.graded or counted):
        title, grades = "relevant or not", f"({true} != 0).astype(int)"
    else:
        return goal
    if inputs.padding and not counted:
        grades = f"np.where({true} < 0, -1, {grades})"
    return goal.preparing(title, true=grades).asking(gain="linear", relevant="nonzero")


def _as_compared(goal: Goal) -> Goal:
    """Gives the scores the ties that the definition sees in them."""
    inputs, effective = ranked(goal), goal.effective
    need(effective.get("score_dtype") != "negated")
    if effective.get("score_dtype") == "float32":
        goal = goal.preparing("cast scores", pred=f'{goal.names.pred}.astype("float32")')
    if effective.get("transform_when", "always") != "always":
        need(within_unit_interval(inputs.y_pred))
    return goal.asking(score_dtype="given", transform="none")


def padding_last(goal: Goal) -> Goal:
    """Makes items of the padding that rank last and are not relevant, where that is harmless."""
    if goal.effective.get("padding") != "dropped":
        return goal
    by_length = goal.effective.get("divisor") == "listed"
    need(not by_length and goal.definition.metric.name != "ranking_loss")
    goal = goal.then(_as_compared)
    true, pred = goal.names.true, goal.names.pred
    lowest = f"-1 - 2.0 * np.abs({pred}).max()"
    sunk = f"np.where({true} < 0, {lowest}, {pred})"
    goal = goal.preparing("rank padding last", pred=sunk, prediction="logits", untied=False)
    return goal.preparing("rank padding last", true=f"np.maximum({true}, 0)")


def as_ranks(goal: Goal) -> Goal:
    """Replaces scores by ranks within (0, 1], which break ties if the definition does."""
    if ranked(goal).untied:
        return goal
    goal = goal.then(_as_compared)
    inputs, true, pred = goal.inputs, goal.names.true, goal.names.pred
    ties = goal.effective.get("ties", "first")
    facts: dict[str, Any] = {"prediction": "probabilities", "untied": ties in STRICT_TIES}
    if ties not in STRICT_TIES:
        need(inputs.y_pred.size <= _DISTINCT_IN_FLOAT32)
        ranks = f"np.unique({pred}, return_inverse=True)[1].reshape({pred}.shape) + 1"
        goal = goal.preparing("scores to ranks", pred=ranks)
        scaled = f"np.float32({goal.names.pred} / {goal.names.pred}.size)"
        return goal.preparing("scores to ranks", pred=scaled, **facts)
    need(inputs.columns <= _DISTINCT_IN_FLOAT32)
    columns = f"np.indices({pred}.shape)[1]"
    second = {"first": f"-{columns}", "last": columns, "worst": f"-1.0 * {true}", "best": true}
    title = f"scores to ranks, with ties={ties}"
    goal = goal.preparing(title, pred=f"np.lexsort(({second[ties]}, {pred})).argsort() + 1")
    scaled = f"np.float32({goal.names.pred} / {goal.names.pred}.shape[1])"
    return goal.preparing(title, pred=scaled, **facts)


def float64_scores(goal: Goal) -> Goal:
    goal = goal.then(_as_compared)
    return goal.preparing("cast to float64", pred=f"{goal.names.pred}.astype(float)")


LAYOUTS: tuple[Layout, ...] = (
    (regraded,),
    (regraded, as_ranks),
    (regraded, padding_last),
    (regraded, padding_last, as_ranks),
)
