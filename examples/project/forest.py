"""Scores a random forest with Keras's metrics."""

from keras.metrics import AUC, Precision


def scores(labels, probabilities, weights):
    roc, pr, precision = AUC(), AUC(curve="PR"), Precision()
    roc.update_state(labels, probabilities)
    pr.update_state(labels, probabilities)
    precision.update_state(labels, probabilities, sample_weight=weights)
    return roc.result(), pr.result(), precision.result()
