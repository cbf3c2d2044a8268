"""A Keras classifier for the breast cancer data: one sigmoid unit."""

import tensorflow as tf
from tensorflow.keras import layers

METRICS = ["accuracy", tf.keras.metrics.Precision(), tf.keras.metrics.AUC()]


def build(metrics=METRICS):
    model = tf.keras.Sequential([layers.Normalization(), layers.Dense(1, activation="sigmoid")])
    model.compile(optimizer="adam", loss="binary_crossentropy", metrics=metrics)
    return model
