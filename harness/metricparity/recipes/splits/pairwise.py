"""Splits for the matrix of cosines: the library gives a whole one, which is then cut and summed."""

from metricparity.recipes.goal import Goal, Layer, Split, after, need
from metricparity.recipes.rows import columns


def _whole_matrix(goal: Goal) -> Goal:
    need("compared" in goal.effective and not goal.inputs.batched)
    settings, lines = goal.effective, []
    if settings["zero_vector"] == 0 and not all(
        side.reshape(len(side), -1).any(axis=1).all()
        for side in (goal.inputs.y_true, goal.inputs.y_pred)
    ):
        goal, lines = goal.asking(zero_vector="nan"), ["result = np.nan_to_num(result)"]
    lines += ["np.fill_diagonal(result, 0)"] * (settings["diagonal"] == "zero")
    lines += [f"result = result.{settings['row_summary']}(axis=1)"] * (
        settings["row_summary"] != "none"
    )
    if lines:
        goal = goal.wrapped(Layer("finish the matrix", after=tuple(lines)))
    return goal.asking(diagonal="kept", row_summary="none").then(columns)


def _predictions_twice(goal: Goal) -> Goal:
    need(goal.effective.get("compared") == "predictions")
    return goal.preparing("y_pred on both sides", true=goal.names.pred).asking(compared="across")


def _one_stack(goal: Goal) -> Goal:
    """Both sides' rows against each other hold the wanted matrix in a corner."""
    need(goal.effective.get("compared") == "across")
    goal = goal.then(_whole_matrix)
    true, pred, rows = goal.names.true, goal.names.pred, goal.inputs.rows
    goal = goal.wrapped(Layer("stack both sides", after=(f"result = result[:{rows}, {rows}:]",)))
    stacked = goal.preparing("stack both sides", pred=f"np.concatenate([{true}, {pred}])")
    return stacked.preparing("stack both sides", true=stacked.names.pred).asking(
        compared="predictions"
    )


def _finished_outside(goal: Goal) -> Goal:
    """For a library whose zero vector already gives 0."""
    need("compared" in goal.effective)
    return (
        goal.asking(zero_vector="nan")
        .then(_whole_matrix)
        .asking(zero_vector=goal.effective["zero_vector"])
    )


SPLITS = (
    Split(1, after(_finished_outside)),
    Split(2, after(_whole_matrix)),
    Split(2, after(_predictions_twice, after(_finished_outside))),
    Split(3, after(_predictions_twice, after(_whole_matrix))),
    Split(3, after(_one_stack)),
)
