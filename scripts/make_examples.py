"""Writes examples/: predictions of small models on scikit-learn's bundled data sets.

Run it with an interpreter that has scikit-learn. Another release may give other last digits.
"""

from pathlib import Path

import numpy as np
from sklearn.datasets import load_breast_cancer, load_digits
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import train_test_split
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

EXAMPLES = Path(__file__).parents[1] / "examples"


def predictions(load, model):
    features, labels = load(return_X_y=True)
    train, test, train_labels, test_labels = train_test_split(
        features, labels, test_size=0.3, random_state=0, stratify=labels
    )
    return test_labels, model.fit(train, train_labels).predict_proba(test).astype("float32")


def logistic(strength):
    return make_pipeline(StandardScaler(), LogisticRegression(C=strength, max_iter=1000))


def main():
    EXAMPLES.mkdir(exist_ok=True)
    # As a Keras model with one sigmoid unit gives them: (N,1).
    labels, scores = predictions(load_breast_cancer, logistic(1))
    np.savez(EXAMPLES / "cancer.npz", y_true=labels, y_pred=scores[:, 1:])

    # As a softmax over ten classes gives them.
    labels, scores = predictions(load_digits, logistic(0.05))
    np.savez(EXAMPLES / "digits.npz", y_true=labels, probabilities=scores)

    # A table as people export it. A small forest's scores tie, and many are exactly 0 or 1.
    labels, scores = predictions(load_breast_cancer, RandomForestClassifier(10, random_state=0))
    balanced = len(labels) / (2 * np.bincount(labels))
    rows = (
        f"{number},{label},{int(score > 0.5)},{score:.2f},{balanced[label]:.4f}\n"
        for number, (label, score) in enumerate(zip(labels, scores[:, 1], strict=True))
    )
    (EXAMPLES / "forest.csv").write_text("id,actual,predicted,prob,weight\n" + "".join(rows))


if __name__ == "__main__":
    main()
