"""Metric functions as people write them: some right, the others each with one slip."""

import numpy as np

MACRO = ["average=macro"]

# Each slip's function, and the metric and conventions that it is meant to have.
BUGS = [
    ("f1_at_least", "f1", []),
    ("f1_from_a_third", "f1", []),
    ("f1_capped", "f1", []),
    ("f1_of_the_means", "f1", MACRO),
    ("f1_of_true_classes", "f1", MACRO),
    ("precision_swapped", "precision", []),
    ("precision_unguarded", "precision", []),
    ("auc_without_ties", "roc_auc", []),
    ("accuracy_last_maximum", "accuracy", []),
    ("accuracy_without_last_row", "accuracy", []),
    ("rmse_of_absolutes", "rmse", []),
    ("r2_swapped", "r2", []),
    ("mape_in_percent", "mape", []),
]


def _counts(truth, predicted):
    return (truth & predicted).sum(), (~truth & predicted).sum(), (truth & ~predicted).sum()


def _share(part, whole):
    return part / whole if whole else 0.0


def _f1(truth, predicted):
    tp, fp, fn = _counts(truth, predicted)
    return _share(2 * tp, 2 * tp + fp + fn)


def _by_class(rate, y_true, y_pred, classes):
    return np.array([rate(y_true == c, y_pred == c) for c in classes])


def _precision(truth, predicted):
    return _share((truth & predicted).sum(), predicted.sum())


def _pairs(y_true, y_pred):
    return y_pred[y_true == 1][:, None] - y_pred[y_true == 0]


def right_f1(y_true, y_pred):
    return _f1(y_true == 1, y_pred > 0.5)


def right_macro_f1(y_true, y_pred):
    return _by_class(_f1, y_true, y_pred, np.union1d(y_true, y_pred)).mean()


def right_auc(y_true, y_pred):
    gaps = _pairs(y_true, y_pred)
    return ((gaps > 0) + (gaps == 0) / 2).mean()


def right_accuracy(y_true, y_pred):
    return (y_pred.argmax(axis=1) == y_true).mean()


def right_rmse(y_true, y_pred):
    return np.sqrt(((y_true.astype(float) - y_pred) ** 2).mean(axis=0)).mean()


def f1_at_least(y_true, y_pred):
    return _f1(y_true == 1, y_pred >= 0.5)


def f1_from_a_third(y_true, y_pred):
    return _f1(y_true == 1, y_pred >= 0.33)


def precision_swapped(y_true, y_pred):
    return _precision(y_pred == 1, y_true == 1)


def precision_unguarded(y_true, y_pred):
    return int(((y_true == 1) & (y_pred == 1)).sum()) / int((y_pred == 1).sum())


def f1_of_the_means(y_true, y_pred):
    classes = np.union1d(y_true, y_pred)
    p, r = (
        _by_class(_precision, *pair, classes).mean()
        for pair in [(y_true, y_pred), (y_pred, y_true)]
    )
    return _share(2 * p * r, p + r)


def f1_of_true_classes(y_true, y_pred):
    return _by_class(_f1, y_true, y_pred, np.unique(y_true)).mean()


def f1_capped(y_true, y_pred):
    return min(right_f1(y_true, y_pred), 0.95)


def auc_without_ties(y_true, y_pred):
    return (_pairs(y_true, y_pred) > 0).mean()


def accuracy_last_maximum(y_true, y_pred):
    return (y_pred.shape[1] - 1 - y_pred[:, ::-1].argmax(axis=1) == y_true).mean()


def accuracy_without_last_row(y_true, y_pred):
    return _share((y_true == y_pred)[:-1].sum(), len(y_true) - 1)


def rmse_of_absolutes(y_true, y_pred):
    return np.sqrt((y_true - y_pred) ** 2).mean()


def r2_swapped(y_true, y_pred):
    return 1 - ((y_true - y_pred) ** 2).sum() / ((y_pred - y_pred.mean()) ** 2).sum()


def mape_in_percent(y_true, y_pred):
    return 100 * np.abs((y_true - y_pred) / y_true).mean()


def hangs(y_true, y_pred):
    while True:
        pass
