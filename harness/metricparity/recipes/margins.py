"""Steps that bring scores into the form that a hinge loss wants."""

from metricparity.model.inputs import within_unit_interval
from metricparity.recipes.goal import Goal, need
from metricparity.recipes.losses import (
    dense_truth,
    float64_scores,
    label_positions,
    probabilities,
    single_cells,
    sparse_truth,
)


def raw_scores(goal: Goal) -> Goal:
    """Applies the definition's transform, if it has one, outside the library."""
    goal = goal.then(label_positions)
    transform, scores = goal.effective.get("transform", "none"), goal.inputs.y_pred
    if transform == "none":
        return goal.asking(transform="none")
    if goal.effective["transform_when"] == "always":
        return goal.then(probabilities)
    need(goal.effective["transform_when"] == "outside" and not within_unit_interval(scores))
    return goal.asking(transform_when="always").then(probabilities)


def top_score_of_one(goal: Goal) -> Goal:
    """Shifts each row so that a rival within the margin has a score of at least 0."""
    goal = goal.then(raw_scores, dense_truth)
    need(goal.effective.get("margin") == "crammer_singer" and goal.inputs.task != "multilabel")
    pred = goal.names.pred
    shifted = f"{pred} - {pred}.max(axis=1, keepdims=True) + 1"
    need(goal.effective.get("score_dtype", "given") == "given")
    goal = goal.preparing("shift scores", pred=shifted, prediction="logits")
    return goal.asking(margin="floored_rival")


def single_scores(goal: Goal) -> Goal:
    """One score for each margin, of a binary task."""
    goal = goal.then(raw_scores)
    margin = goal.effective.get("margin", "one_vs_all")
    if margin == "one_vs_all":
        return goal.then(single_cells)
    need(margin != "per_class")
    goal = goal.then(sparse_truth, dense_truth, float64_scores)
    true, pred = goal.names.true, goal.names.pred
    floor = "0" if margin == "floored_rival" else "-np.inf"
    leads = f"{pred}[{true} == 1] - np.where({true}, {floor}, {pred}).max(axis=1)"
    goal = goal.preparing("lead over the best rival", pred=leads, prediction="logits")
    return goal.preparing(
        "lead over the best rival", true=f"np.ones(len({true}), int)", task="binary", classes=(0, 1)
    )


def as_negatives(goal: Goal) -> Goal:
    """Mirrors a task whose rows are all positive, which leaves every margin as it is."""
    goal = goal.then(single_scores)
    need(goal.inputs.y_true.all())
    names = goal.names
    return goal.preparing(
        "swap the classes", true=f"1 - {names.true}", pred=f"-{names.pred}", prediction="logits"
    )
