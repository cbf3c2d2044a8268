"""Scores a random forest with Keras's metrics."""

from keras.metrics import AUC, Recall


def scores(labels, probabilities, weights):
    roc, pr, recall = AUC(), AUC(curve="PR"), Recall()
    roc.update_state(labels, probabilities)
    pr.update_state(labels, probabilities)
    recall.update_state(labels, probabilities, sample_weight=weights)
    return roc.result(), pr.result(), recall.result()
