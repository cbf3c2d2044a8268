"""Steps on regression inputs and outputs."""

from dataclasses import replace

import numpy as np

from metricparity.model.regression import TASK
from metricparity.model.values import Bounds
from metricparity.recipes.goal import Goal, Layer, Layout, Step, need
from metricparity.recipes.rows import vectors
from metricparity.recipes.source import literal
from metricparity.reference.evaluation import value_of

_SHIFT_INVARIANT = {
    *("mae", "mse", "rmse", "log_cosh"),
    *("r2", "explained_variance", "pearson", "spearman", "concordance"),
}


def then_result(goal: Goal, title: str, expression: str) -> Goal:
    return goal.wrapped(Layer(title, after=(f"result = {expression}",)))


def _cast(goal: Goal, dtype: str, which: str = "fiu") -> Goal:
    """Casts the arrays whose dtype is of one of those kinds."""
    inputs, names = goal.inputs, goal.names
    true, pred = (
        f'{name}.astype("{dtype}")' if array.dtype != dtype and array.dtype.kind in which else ""
        for name, array in ((names.true, inputs.y_true), (names.pred, inputs.y_pred))
    )
    return goal.preparing(f"cast to {dtype}", true=true, pred=pred)


def _in_float32(goal: Goal) -> Goal:
    """Rounds the values, and leaves the arithmetic as precise as it was."""
    if "float32" in goal.inputs.float_dtypes:
        return _cast(goal, "float32")
    true, pred = (
        f'{n}.astype("float32").astype(float)' for n in (goal.names.true, goal.names.pred)
    )
    return goal.preparing("round to float32", true=true, pred=pred)


def as_defined(goal: Goal) -> Goal:
    """Does to the inputs what the definition does, and asks for its value without rounding."""
    need(goal.inputs.task == TASK)
    drifts = goal.effective.get("row_sums") == "float32"
    if drifts or goal.effective.get("rounding", "none") != "none":
        bounds = value_of(goal.definition, goal.inputs)
        dtype = "float32" if drifts else goal.effective["rounding"]
        tolerance = goal.definition.metric.tolerance(goal.inputs, dtype)
        need(not isinstance(bounds, Bounds) or tolerance.halved().matches(bounds.low, bounds.high))
    if goal.effective["input_dtype"] == "float32":
        goal = _in_float32(goal)
    elif goal.effective["input_dtype"] == "whole_truth":
        goal = goal.preparing("truncate the truth", true=f"np.trunc({goal.names.true})")
    if (floor := goal.effective.get("value_floor", "none")) != "none":
        goal = _cast(goal, "float64")
        true, pred = (
            f"np.maximum({n}, {literal(floor)})" for n in (goal.names.true, goal.names.pred)
        )
        goal = goal.preparing("raise to the floor", true=true, pred=pred)
    return goal.asking(
        input_dtype="given", value_floor="none", rounding="none", row_sums="accurate"
    )


def floats(goal: Goal) -> Goal:
    return _cast(goal, "float64", "iu")


def doubles(goal: Goal) -> Goal:
    return _cast(goal, "float64")


def centred(goal: Goal) -> Goal:
    """Moves both sides to around 0, where floats are densest. A constant truth becomes 0."""
    need(goal.definition.metric.name in _SHIFT_INVARIANT)
    goal = goal.then(doubles)
    inputs, names = goal.inputs, goal.names
    by_column = inputs.columns > 1 and goal.effective.get("along") != "row"
    centre = f"np.median({names.true}{', axis=0' * by_column})"
    # The truth goes last, since the other line reads it.
    goal = goal.preparing("centre", pred=f"{names.pred} - {centre}")
    return goal.preparing("centre", true=f"{names.true} - {centre}")


def magnified(goal: Goal) -> Goal:
    """Gives the truth a standard deviation of 1000, for a score that has no unit."""
    need(np.ptp(goal.inputs.y_true) > 0 and goal.effective.get("small_sums") == "kept")
    names = goal.names
    factor = f"1000 / {names.true}.std()"
    goal = goal.preparing("magnify", pred=f"{names.pred} * {factor}")
    return goal.preparing("magnify", true=f"{names.true} * {factor}")


def _divided_by(divisor: str) -> Step:
    """Concordance depends on the divisor only through the weight that the bias gets."""

    def step(goal: Goal) -> Goal:
        if goal.effective.get("variance_divisor", divisor) == divisor:
            return goal
        need(goal.effective["along"] == "column" and not goal.effective["epsilon"])
        need(goal.inputs.rows > 1 and not (goal.inputs.weighted or goal.inputs.batched))
        goal = goal.then(doubles, vectors)
        rows, true, pred = goal.inputs.rows, goal.names.true, goal.names.pred
        ratio = f"{rows} / {rows - 1}" if divisor == "n-1" else f"{rows - 1} / {rows}"
        shifted = f"{pred} + (np.sqrt({ratio}) - 1) * ({pred} - {true}).mean(axis=0)"
        return goal.preparing("rescale the bias", pred=shifted).asking(variance_divisor=divisor)

    return step


over_n, over_n_less_one = _divided_by("n"), _divided_by("n-1")


def _rescaled(scale: str, operation: str) -> Step:
    def step(goal: Goal) -> Goal:
        if goal.effective.get("scale", scale) == scale:
            return goal
        return then_result(goal, "rescale", f"result {operation} 100").asking(scale=scale)

    return step


in_percent, in_fractions = _rescaled("percent", "/"), _rescaled("fraction", "*")


def outputs_summed(goal: Goal) -> Goal:
    if goal.effective["multioutput"] != "mean" or goal.inputs.columns == 1:
        return goal
    averaged = then_result(goal, "divide by the outputs", f"result / {goal.inputs.columns}")
    return averaged.asking(multioutput="sum")


def outputs_averaged(goal: Goal) -> Goal:
    """For an API that returns one number: its mean over the outputs."""
    multioutput, outputs = goal.effective.get("multioutput"), goal.inputs.columns
    if multioutput == "sum":
        goal = then_result(goal, "multiply by the outputs", f"result * {outputs}")
    elif multioutput == "none" and outputs == 1:
        need(_gives_a_list(goal))
        goal = then_result(goal, "make a list", "np.atleast_1d(result)")
    else:
        return goal
    return goal.asking(multioutput="mean")


def _gives_a_list(goal: Goal) -> bool:
    return goal.effective.get("single_row") != "nan"


def each_output(goal: Goal) -> Goal:
    """Asks for the value of every output, and combines those."""
    multioutput = goal.effective.get("multioutput")
    need(multioutput not in (None, "variance_weighted") and _gives_a_list(goal))
    need(goal.effective.get("decimals", "all") == "all" and not goal.inputs.batched)
    if multioutput == "none":
        return goal
    combined = {
        "mean": "np.mean(result)",
        "sum": "np.sum(result)",
        "pooled": "np.sqrt(np.mean(np.square(result)))",
    }.get(str(multioutput)) or f"np.average(result, weights={literal(multioutput)})"
    return then_result(goal, "combine the outputs", combined).asking(multioutput="none")


def _turned(goal: Goal, along: str) -> Goal:
    """Transposes the inputs, unless the vectors to compare lie that way already."""
    if goal.effective["along"] == along:
        return goal
    need(not goal.inputs.batched)
    if along == "column":
        need(not goal.inputs.weighted)
        reduction = goal.effective["over_rows"]
        if reduction == "sum":
            goal, reduction = then_result(goal, "sum the rows", "np.sum(result)"), "none"
        asked = {"multioutput": reduction}
    else:
        need(not goal.inputs.weighted)
        if isinstance(goal.effective["multioutput"], tuple):
            goal = goal.then(each_output)
        asked = {"over_rows": goal.effective["multioutput"]}
    inputs, names = goal.inputs, goal.names
    true, pred = (
        f"{name}.T" if array.ndim == 2 else f"{name}.reshape(1, -1)"
        for name, array in ((names.true, inputs.y_true), (names.pred, inputs.y_pred))
    )
    return goal.preparing("transpose", true=true, pred=pred).asking(along=along, **asked)


def along_rows(goal: Goal) -> Goal:
    return _turned(goal, "row")


def along_columns(goal: Goal) -> Goal:
    return _turned(goal, "column")


def one_output_each(goal: Goal) -> list[Goal]:
    """One call for each output."""
    goal = goal.then(as_defined)
    if "along" in goal.effective:
        goal = goal.then(along_columns)
    need(1 < goal.inputs.columns <= 1_000)
    goal = goal.then(each_output)
    inputs, names = goal.inputs, goal.names
    loop = Layer("one call per output", loop=f"for t, p in zip({names.true}.T, {names.pred}.T):")
    goal = replace(goal.wrapped(loop), names=replace(names, true="t", pred="p"))
    return [
        goal.asking(multioutput="mean").reading(y_true=truth, y_pred=predicted)
        for truth, predicted in zip(inputs.y_true.T, inputs.y_pred.T, strict=True)
    ]


def layouts(*shapes: Layout, last_resort: Layout = ()) -> tuple[Layout, ...]:
    """Each shape on the numbers as they are, and then with more and more care for precision."""
    cares: list[Layout] = [(), (floats,), (doubles,), (centred,)]
    cares += [(centred, *last_resort)] * bool(last_resort)
    return tuple((as_defined, *care, *shape) for care in cares for shape in shapes)
