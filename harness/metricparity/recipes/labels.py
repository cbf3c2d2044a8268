"""Steps that bring labels and scores into the form that an API wants."""

from metricparity.model.classification import distinct
from metricparity.model.conventions import Setting
from metricparity.model.inputs import Array, Label, is_matrix, is_one_hot, is_zero_or_one
from metricparity.recipes.goal import Goal, need
from metricparity.recipes.rows import vectors
from metricparity.recipes.source import literal
from metricparity.reference.stages.decide import NEGLIGIBLE_MAXIMUM
from metricparity.reference.stages.transform import logit

MAX_ONE_HOT_CELLS = 500_000_000


def encoded(goal: Goal) -> Goal:
    """Makes every label the integer position of its class, in a vector or a 0/1 matrix."""
    need(goal.is_plain and goal.inputs.classes)
    goal = _plain_truth(_as_meant(goal.then(vectors)))
    inputs, names = goal.inputs, goal.names
    classes = inputs.classes
    need(not inputs.padded)

    def as_positions(name: str, array: Array) -> str:
        if inputs.indexed or is_matrix(array):
            return "" if array.dtype == "int64" else f"{name}.astype(int)"
        return f"np.array([{literal(classes)}.index(label) for label in {name}])"

    labels = not inputs.scores
    true = as_positions(names.true, inputs.y_true)
    # Later steps negate scores, which an unsigned dtype would wrap around.
    signed = f"{names.pred}.astype(int)" if inputs.y_pred.dtype.kind == "u" else ""
    pred = as_positions(names.pred, inputs.y_pred) if labels else signed
    if inputs.indexed:
        return goal.preparing("cast labels", true=true, pred=pred)
    need(labels or goal.effective.get("decision") not in ("given", "truncate"))
    need(len(classes) > 1 and goal.effective.get("class_set") != "range")
    in_label_order = goal.effective.get("class_set") in ("observed", "in_truth")
    unordered = goal.effective.get("average", "none") != "none"
    need(not in_label_order or unordered or list(classes) == sorted(classes))
    renamed = {
        name: _positions(goal.effective[name], classes)
        for name in ("positive_label", "class_set")
        if name in goal.effective and goal.effective.get("unit") != "cell"
    }
    goal = goal.preparing("encode labels", true=true, pred=pred, classes=tuple(range(len(classes))))
    return goal.asking(**renamed)


def _as_meant(goal: Goal) -> Goal:
    """Predicted labels that are thresholded or ranked serve as scores, and keep their values."""
    if goal.inputs.scores:
        return goal
    if goal.effective.get("decision") == "given":
        return goal.asking(decision="given")
    return goal.reading(prediction="logits").asking(transform="none", score_dtype="given")


def _positions(setting: Setting, classes: tuple[Label, ...]) -> Setting:
    if isinstance(setting, tuple):
        need(set(setting) <= set(classes))
        return tuple(map(classes.index, setting))
    if setting in classes:
        return classes.index(setting)
    need(setting in ("declared", "observed", "in_truth"))
    return setting


def _plain_truth(goal: Goal) -> Goal:
    reading, true = goal.effective.get("truth", "labels"), goal.names.true
    if goal.inputs.soft:
        goal = _hardened(goal)
    elif reading == "nonzero":
        need(goal.effective.get("decision") not in ("given", "truncate"))
        goal = goal.preparing(
            "nonzero truth",
            true=f"({true} != 0).astype(int)",
            task="binary",
            classes=(0, 1),
            inferred=(),
            padded=False,
        )
    elif reading == "argmax":
        goal = goal.preparing(
            "first true label", true=f"{true}.argmax(axis=1)", task="multiclass", inferred=()
        )
        need(goal.inputs.indexed)
    else:
        need(reading == "labels")
    return goal if goal.definition.get("truth") == "labels" else goal.asking(truth="labels")


def _hardened(goal: Goal) -> Goal:
    reading, true, inputs = goal.effective.get("truth"), goal.names.true, goal.inputs
    one_per_row = inputs.true_matrix and inputs.task != "multilabel"
    if one_per_row and reading in ("rounded", "argmax"):
        need(inputs.indexed)
        return goal.preparing(
            "harden labels", true=f"{true}.argmax(axis=1)", soft=False, inferred=()
        )
    tests = {"rounded": "> 0.5", "nonzero": "!= 0", "truncated": "== 1"}
    need(reading in tests and not one_per_row)
    hard = f"({true} {tests[str(reading)]}).astype(int)"
    return goal.preparing("harden labels", true=hard, soft=False)


def decided(goal: Goal) -> Goal:
    """Decides the classes outside the library."""
    need("decision" in goal.effective and goal.is_plain)
    if goal.effective["decision"] == "given":
        goal = goal.then(encoded) if goal.inputs.soft else goal
        need(not goal.inputs.scores and goal.effective["truth"] == "labels")
        return goal.then(vectors).asking(decision="given")
    goal = goal.then(encoded, _rounded, on_logit_scale)
    need(goal.effective.get("ties") != "unspecified" or goal.effective["decision"] != "top_k_hit")
    goal = goal.then(label_truth) if goal.effective["decision"] == "top_k_hit" else goal
    decision, by_cell = goal.effective["decision"], goal.effective.get("unit") == "cell"
    goal = goal.preparing(
        decision.replace("_", " "), pred=_decision(goal), prediction="labels", inferred=()
    )
    predicted = goal.inputs.y_pred
    if predicted.ndim == 2:
        need(is_zero_or_one(predicted))
    else:
        need(set(distinct(predicted)) <= set(goal.inputs.classes))
        if by_cell:
            goal = goal.preparing("one-hot", pred=_one_hot(goal, goal.names.pred))
    return goal.asking(decision="given")


def _rounded(goal: Goal) -> Goal:
    if goal.effective.get("score_dtype") != "float32":
        return goal
    return goal.preparing("cast to float32", pred=f'{goal.names.pred}.astype("float32")')


def on_logit_scale(goal: Goal) -> Goal:
    """Compares logits with a threshold without the library having to transform them."""
    transform, pred = goal.effective.get("transform", "none"), goal.names.pred
    if transform == "none":
        return goal
    need(not isinstance(goal.effective["threshold"], tuple))
    if goal.effective["transform_when"] != "always":
        return _as_guessed(goal)
    if transform == "sigmoid":
        return goal.asking(transform="none", threshold=logit(goal.effective["threshold"]))
    need(goal.inputs.pred_matrix and "top_k" not in goal.effective)
    goal = goal.then(_rounded)
    pred = goal.names.pred
    shifted = f"{pred}.astype(float) - {pred}.max(axis=1, keepdims=True)"
    goal = goal.preparing("softmax", pred=f"np.exp({shifted})")
    pred = goal.names.pred
    normalised = f"{pred} / {pred}.sum(axis=1, keepdims=True)"
    goal = goal.preparing("softmax", pred=normalised, prediction="probabilities")
    return goal.asking(score_dtype="given")


def _as_guessed(goal: Goal) -> Goal:
    """Transforms scores only if some lie outside [0, 1], and in their own dtype."""
    need(goal.effective["transform_when"] == "outside" and goal.effective["transform"] == "sigmoid")
    need("top_k" not in goal.effective)
    goal = goal.then(_rounded)
    pred = goal.names.pred
    sigmoid = f"(1 / (1 + np.exp(-{pred}.astype(float)))).astype({pred}.dtype)"
    outside = f"{pred}.min() < 0 or {pred}.max() > 1"
    guessed = f"{sigmoid} if {outside} else {pred}"
    return goal.preparing("sigmoid if outside", pred=guessed, prediction="probabilities")


def _decision(goal: Goal) -> str:
    settings, pred, matrix = goal.effective, goal.names.pred, goal.inputs.pred_matrix
    decision = settings["decision"]
    if decision == "truncate":
        return f"{pred}.astype(int)"
    true = goal.names.true
    if decision == "exact":
        return f"np.where({pred} == {true}, {true}, 1 - {true})"
    if decision == "argmax":
        return _highest(goal) if matrix else f"np.zeros(len({pred}), int)"
    if decision == "top_k_hit":
        place = f"{_ranks(pred, settings['ties'])}[np.arange(len({true})), {true}]"
        return f"np.where({place} < {settings['top_k']}, {true}, {_highest(goal)})"
    tests = []
    if "top_k" in settings:
        need(matrix)
        tests.append(f"{_ranks(pred, settings['ties'])} < {settings['top_k']}")
    if "threshold" in settings:
        need(not isinstance(settings["threshold"], tuple))
        scores = f"{pred}[:, 1]" if decision == "second_column" else pred
        operator = ">" if settings["comparison"] == "above" else ">="
        tests.append(f"{scores} {operator} {literal(settings['threshold'])}")
    if decision == "maxima":
        tests += [f"{pred} == {pred}.max(axis=1, keepdims=True)"] * matrix
        tests.append(f"np.abs({pred}) > {NEGLIGIBLE_MAXIMUM}")
    joined = tests[0] if len(tests) == 1 else " & ".join(f"({test})" for test in tests)
    return f"({joined}).astype(int)"


def _highest(goal: Goal) -> str:
    pred = goal.names.pred
    if goal.effective["ties"] == "last":
        return f"{len(goal.inputs.classes) - 1} - {pred}[:, ::-1].argmax(axis=1)"
    return f"{pred}.argmax(axis=1)"


def _ranks(scores: str, ties: str) -> str:
    """Each score's place in its row, 0 for the highest."""
    if ties != "last":
        return f'np.argsort(-{scores}, kind="stable").argsort()'
    return f'np.argsort({scores}, kind="stable")[:, ::-1].argsort()'


def tie_free(goal: Goal) -> Goal:
    """Replaces scores by their ranks, so that the library meets no tie."""
    need(goal.effective.get("ties") in ("first", "last") and "decision" not in goal.effective)
    goal = goal.then(encoded, _rounded)
    goal = goal.asking(top_k=min(goal.definition.get("top_k", 1), goal.inputs.columns))
    ranks = _ranks(goal.names.pred, goal.effective["ties"])
    return goal.preparing(
        "break ties", pred=f'-{ranks}.astype("float32")', prediction="logits", untied=True
    )


def label_truth(goal: Goal) -> Goal:
    """Turns one-hot truth into a vector of positions."""
    goal = goal.then(encoded)
    if not goal.inputs.true_matrix:
        return goal
    need(goal.inputs.task != "multilabel" and goal.effective.get("unit") != "cell")
    return goal.preparing(
        "labels from one-hot", true=f"{goal.names.true}.argmax(axis=1)", inferred=()
    )


def label_vectors(goal: Goal) -> Goal:
    """One true and one predicted label for each row."""
    settings, goal = goal.effective, goal.then(decided)
    inputs = goal.inputs
    if not (inputs.true_matrix or inputs.pred_matrix):
        return goal
    need(goal.effective.get("unit", "row") == "row")
    goal = goal.then(label_truth).reading(inferred=())
    if not inputs.pred_matrix:
        return goal
    # A threshold, or every maximum, picks a single class only by luck.
    single = settings["decision"] != "maxima" and "threshold" not in settings
    need(single and is_one_hot(inputs.y_pred))
    return goal.preparing("labels from one-hot", pred=f"{goal.names.pred}.argmax(axis=1)")


def one_hot_truth(goal: Goal) -> Goal:
    goal = goal.then(encoded)
    if goal.inputs.true_matrix:
        return goal
    return _as_rows(goal).preparing("one-hot", true=_one_hot(goal, goal.names.true), inferred=())


def one_hot_prediction(goal: Goal) -> Goal:
    goal = goal.then(decided, encoded)
    if goal.inputs.pred_matrix:
        return goal
    return _as_rows(goal).preparing("one-hot", pred=_one_hot(goal, goal.names.pred), inferred=())


def _as_rows(goal: Goal) -> Goal:
    """Keeps the meaning of conventions that only wake up when there are columns."""
    settings = {"unit": goal.effective.get("unit", "row")}
    if "class_set" in goal.effective:
        settings["class_set"] = goal.effective["class_set"]
    return goal.asking(**settings)


def _one_hot(goal: Goal, name: str) -> str:
    size = len(goal.inputs.classes)
    need(size * max(size, goal.inputs.rows) <= MAX_ONE_HOT_CELLS)
    return f"np.eye({size}, dtype=int)[{name}]"


def zero_and_one(goal: Goal) -> Goal:
    """Makes the positive class 1, and every other 0."""
    need(goal.effective.get("average") == "binary")
    goal = goal.then(label_vectors)
    label, names = literal(goal.effective["positive_label"]), goal.names
    return goal.asking(positive_label=1).preparing(
        "one class against the rest",
        true=f"({names.true} == {label}).astype(int)",
        pred=f"({names.pred} == {label}).astype(int)",
        task="binary",
        classes=(0, 1),
    )


def with_spare_class(goal: Goal) -> Goal:
    """Declares a third class that never occurs, for a metric in which that counts for nothing."""
    goal = goal.then(label_vectors, encoded)
    need(goal.inputs.classes == (0, 1) and goal.effective["class_set"] == "declared")
    return goal.reading(task="multiclass", classes=(0, 1, 2), inferred=())


def indicators(goal: Goal) -> Goal:
    """A 0 or a 1 for each row and class, on both sides."""
    return goal.then(one_hot_prediction, one_hot_truth).reading(task="multilabel")
