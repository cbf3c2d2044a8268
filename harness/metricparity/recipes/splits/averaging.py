"""Splits that get one average from another: pool the cells, or ask class by class."""

from collections.abc import Sequence
from dataclasses import replace

from metricparity.model.inputs import Inputs
from metricparity.recipes.goal import Goal, Layer, Parts, Split, after, need
from metricparity.recipes.labels import decided, encoded, indicators
from metricparity.recipes.source import Names, literal

MAX_LOOP_TURNS = 1_000
_CLASS_AVERAGES = ("binary", "macro", "weighted", "none")


def cells_pooled(goal: Goal) -> Goal:
    """A micro average, or a count of cells, is the binary metric on the flattened cells."""
    effective = goal.effective
    need(effective.get("average") == "micro" or effective.get("unit") == "cell")
    need(effective.get("scale") != "count" and not goal.inputs.batched)
    need(effective.get("per_class", "pooled") == "pooled")
    need(effective.get("class_set", "declared") == "declared" or "unit" in effective)
    goal = goal.then(indicators)
    names, size = goal.names, len(goal.inputs.classes)
    flat = goal.preparing(
        "flatten cells",
        true=f"{names.true}.ravel()",
        pred=f"{names.pred}.ravel()",
        weight=f"np.repeat({names.weight}, {size})" if goal.inputs.weighted else "",
        task="binary",
        classes=(0, 1),
    )
    return flat.asking(average="binary", positive_label=1, unit="row")


def by_class(goal: Goal) -> Sequence[Goal]:
    """Asks for every class's value, then fills in, selects and averages."""
    return [goal.then(_per_class)]


def class_by_class(goal: Goal) -> Sequence[Goal]:
    """As `by_class`, with one call for each class, which an argument picks."""
    goal = goal.then(_per_class)
    need(len(goal.inputs.classes) <= MAX_LOOP_TURNS)
    loop = Layer("one call per class", loop=f"for c in range({len(goal.inputs.classes)}):")
    first = goal.wrapped(loop).asking(average="binary", positive_label=0)
    return [replace(first, each_class=True)]


def column_by_column(goal: Goal) -> Sequence[Goal]:
    """As `by_class`, with one binary call on each class's column."""
    if goal.effective.get("unit") == "class":
        need(goal.effective["class_set"] == "declared")
        goal = goal.then(indicators).asking(unit="row", class_set="declared")
    elif goal.effective.get("per_class", "pooled") != "pooled":
        goal = _over_columns(goal.then(indicators))
    else:
        goal = goal.then(_per_class, indicators).asking(average="binary", positive_label=1)
    inputs, names = goal.inputs, goal.names
    need(len(inputs.classes) <= MAX_LOOP_TURNS)
    head = f"for t, p in zip({names.true}.T, {names.pred}.T):"
    goal = replace(
        goal.wrapped(Layer("one call per column", loop=head)), names=Names("t", "p", names.weight)
    )
    return [
        goal.reading(y_true=truth, y_pred=predicted, task="binary", classes=(0, 1))
        for truth, predicted in zip(inputs.y_true.T, inputs.y_pred.T, strict=True)
    ]


def _over_columns(goal: Goal) -> Goal:
    need(not goal.inputs.batched)
    if goal.effective["per_class"] == "mean":
        goal = _averaged(goal, "mean over classes", None)
    elif goal.effective["per_class"] == "weighted":
        support = totals(goal.inputs, goal.names, "true", goal.inputs.weighted)
        mean = "result = result @ support / support.sum() if support.any() else 0.0"
        goal = goal.wrapped(Layer("mean by support", (f"support = {support}",), (mean,)))
    return goal.asking(unit="row", per_class="pooled", class_set="declared")


def classes_as_rows(goal: Goal) -> Sequence[Goal]:
    """As `by_class`, for an API that gives one value per row."""
    goal = goal.then(_per_class, indicators)
    need(not goal.inputs.weighted)
    return [_transposed(goal).asking(average="per_sample")]


def rows_as_classes(goal: Goal) -> Goal:
    average = goal.effective.get("average")
    need(average in ("samples", "per_sample") and goal.effective.get("class_set") == "declared")
    goal = goal.then(indicators)
    if average == "samples":
        weights = goal.names.weight if goal.inputs.weighted else None
        goal = _averaged(goal, "mean over rows", weights)
    return _transposed(goal.reading(sample_weight=None)).asking(average="none")


def _transposed(goal: Goal) -> Goal:
    need(goal.inputs.rows > 1 and not goal.inputs.batched)
    names = goal.names
    return goal.asking(class_set="declared").preparing(
        "transpose",
        true=f"{names.true}.T",
        pred=f"{names.pred}.T",
        classes=tuple(range(goal.inputs.rows)),
    )


def each_class(goal: Goal) -> Goal:
    """The goal of all classes' values, inside the code that selects and averages them."""
    need(goal.effective.get("average") in _CLASS_AVERAGES and not goal.inputs.batched)
    need("class_set" in goal.definition.settings)
    need(not isinstance(goal.effective.get("threshold"), tuple))
    need(goal.effective.get("no_support", "macro") == "macro")
    need(goal.effective.get("outside", "dropped") == "dropped")
    counts_predictions = goal.effective.get("class_set") in ("observed", "range")
    goal = goal.then(decided, encoded) if counts_predictions else goal.then(encoded)
    return _selected(_reduced(goal))


def _per_class(goal: Goal) -> Goal:
    """As `each_class`, with 0 for 0/0."""
    if goal.effective.get("zero_division", 0) == 0:
        return goal.then(each_class)
    return goal.then(decided, each_class, _filled)


def _reduced(goal: Goal) -> Goal:
    average = goal.effective["average"]
    if average == "binary":
        label = goal.effective["positive_label"]
        need(label in goal.inputs.classes)
        goal = goal.wrapped(Layer("pick a class", after=(f"result = result[{label}]",)))
        return goal.asking(average="none", class_set="declared")
    class_set = goal.effective["class_set"]
    if average == "macro":
        goal = _averaged(goal, "mean over classes", None)
    elif average == "weighted":
        support = totals(goal.inputs, goal.names, "true", goal.inputs.weighted)
        kept = "" if class_set == "declared" else "[kept]"
        goal = _averaged(goal, "mean by support", f"support{kept}", (f"support = {support}",))
    return goal.asking(average="none", class_set=class_set)


def _averaged(goal: Goal, title: str, weights: str | None, before: tuple[str, ...] = ()) -> Goal:
    nan = goal.effective.get("zero_division") == "nan"
    if weights is None:
        return goal.wrapped(Layer(title, before, (f"result = np.{'nan' * nan}mean(result)",)))
    # The weights are read first, since later steps may reuse their name.
    share = (f"share = {weights}",) if not before else ()
    name = "share" if share else weights
    after = [f"share = {name}[~np.isnan(result)]", "result = result[~np.isnan(result)]"] * nan
    name = "share" if nan else name
    after.append(f"result = np.average(result, weights={name} if {name}.any() else None)")
    return goal.wrapped(Layer(title, (*before, *share), tuple(after)))


def _selected(goal: Goal) -> Goal:
    class_set, inputs, names = goal.definition["class_set"], goal.inputs, goal.names
    if class_set == "declared":
        return goal
    if isinstance(class_set, tuple):
        need(set(class_set) <= set(inputs.classes))
        kept = literal(class_set)
    else:
        need(class_set != "range")
        sides = ("true",) if class_set == "in_truth" else ("true", "pred")
        kept = " + ".join(totals(inputs, names, side, False) for side in sides) + " > 0"
    layer = Layer("select classes", (f"kept = {kept}",), ("result = result[kept]",))
    return goal.wrapped(layer).asking(class_set="declared")


_DENOMINATOR_SIDES = {
    "precision": ("pred",),
    "recall": ("true",),
    "miss_rate": ("true",),
    "f1": ("true", "pred"),
    "fbeta": ("true", "pred"),
    "iou": ("true", "pred"),
    "dice": ("true", "pred"),
}


def _filled(goal: Goal) -> Goal:
    """Puts the definition's zero_division where the library has put 0."""
    settings = goal.effective
    need(goal.definition.metric.name in _DENOMINATOR_SIDES and settings.get("beta") != 0)
    need(settings.get("f_formula", "counts") == "counts")
    need(not settings.get("epsilon") or goal.definition.metric.name in ("iou", "dice"))
    sides = _DENOMINATOR_SIDES[goal.definition.metric.name]
    sums = (totals(goal.inputs, goal.names, side, goal.inputs.weighted) for side in sides)
    fill = "np.nan" if settings["zero_division"] == "nan" else "1"
    layer = Layer(
        "fill in 0/0",
        (f"undefined = {' + '.join(sums)} == 0",),
        (f"result = np.where(undefined, {fill}, result)",),
    )
    return goal.wrapped(layer).asking(zero_division=0, f_formula="counts")


def totals(inputs: Inputs, names: Names, side: str, weighted: bool) -> str:
    """How often each class is true, or predicted."""
    name, matrix = getattr(names, side), getattr(inputs, f"{side}_matrix")
    if matrix:
        return f"{names.weight} @ {name}" if weighted else f"{name}.sum(axis=0)"
    weights = f", {names.weight}" if weighted else ""
    return f"np.bincount({name}{weights}, minlength={len(inputs.classes)})"


def in_each(loop: Parts, inner: Parts) -> Parts:
    """Splits each turn of a loop further."""
    return lambda goal: [part for turn in goal.split(loop) for part in turn.split(inner)]


SPLITS = (
    Split(2, after(cells_pooled)),
    Split(3, after(cells_pooled, by_class)),
    Split(3, by_class),
    Split(5, class_by_class),
    Split(6, classes_as_rows),
    Split(7, column_by_column),
    Split(8, after(rows_as_classes, by_class)),
    Split(9, after(rows_as_classes, class_by_class)),
    Split(10, in_each(column_by_column, by_class)),
    Split(10, after(rows_as_classes, column_by_column)),
)
