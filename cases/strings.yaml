# Metrics that a model is given by name.
cases:
  - id: accuracy/accuracy-string-multilabel
    title: Since TensorFlow 2.2, "accuracy" on multilabel outputs is an argmax, whatever the loss
    source: https://github.com/tensorflow/tensorflow/issues/41114
    metric: accuracy
    y_true: [[1, 1, 0], [0, 1, 1], [1, 0, 1], [0, 0, 1]]
    y_pred: [[0.6, 0.9, 0.1], [0.2, 0.7, 0.8], [0.7, 0.1, 0.9], [0.1, 0.6, 0.8]]
    conventions: {unit: cell}
    # Only the 0.6 of the last row is on the wrong side of 0.5.
    expected: 11/12
    calls:
      - &multilabel
        library: tensorflow
        api: compile
        args: {loss: binary_crossentropy, metrics: [accuracy]}
        versions: "<2.2"
        expected: 11/12
      # The first 1 of y_true is at 0, 1, 0, 2, and the top score at 1, 2, 2, 2.
      - {<<: *multilabel, versions: ">=2.2", expected: 1/4}
      - {library: tensorflow, api: compile, args: {metrics: [binary_accuracy]}, expected: 11/12}

  - id: accuracy/weights-ignored
    title: Only weighted_metrics sees the sample weights
    source: https://github.com/tensorflow/tensorflow/issues/42922
    metric: accuracy
    y_true: [1, 0, 1, 0, 1]
    y_pred: [0.8, 0.3, 0.2, 0.1, 0.4]
    sample_weight: [1, 1, 4, 1, 3]
    # Rows 1, 2 and 4 are right, and weigh 3 of 10.
    expected: 3/10
    calls:
      - {library: tensorflow, api: compile, args: {metrics: [accuracy]}, expected: 3/5}
      - {library: tensorflow, api: compile, args: {weighted_metrics: [accuracy]}, expected: 3/10}

  - id: accuracy/test-on-batch-accumulates
    title: test_on_batch should give the value of its own batch alone
    source: https://github.com/keras-team/keras/pull/22617
    metric: accuracy
    y_true: [1, 0, 1, 1, 0, 1]
    y_pred: [0.9, 0.1, 0.8, 0.2, 0.7, 0.6]
    batch_size: 3
    conventions: {batches: last}
    # Of the last three rows, only the third is right.
    expected: 1/3
    calls:
      - {library: tensorflow, api: test_on_batch, args: {metrics: [accuracy]}}
      - {library: tensorflow, api: compile, args: {metrics: [accuracy]}, expected: 4/6}

  - id: rmse/rmse-mean-of-batches
    title: The class pools its batches, where the mean of their roots would be 2
    source: https://github.com/keras-team/keras/issues/1170
    metric: rmse
    y_true: [1, 2, 3, 4, 5, 6]
    y_pred: [1.0, 2.0, 4.0, 5.0, 10.0, 11.0]
    batch_size: 2
    # The errors are 0, 0, 1, 1, 5, 5, so it is the root of 52/6.
    expected: 2.94392
    calls:
      - {library: tensorflow, api: compile, args: {metrics: [RootMeanSquaredError]}, expected: 2.94392}

  - id: accuracy/string-on-one-column
    title: On a sigmoid's one column, "acc" is a threshold in Keras and always class 0 in MindSpore
    metric: accuracy
    y_true: [1, 1, 0]
    y_pred: [[0.9], [0.8], [0.1]]
    # Each score is on its label's side of 0.5.
    expected: 1
    calls:
      - {library: tensorflow, api: compile, args: {metrics: [acc]}, expected: 1}
      - {library: mindspore, api: Model, args: {metrics: [acc]}, expected: 1/3}

  - id: accuracy/string-on-sparse-labels
    title: With labels and a column for each class, "accuracy" is an argmax in both libraries
    metric: accuracy
    y_true: [2, 0, 1]
    y_pred: [[0.1, 0.2, 0.7], [0.3, 0.6, 0.1], [0.2, 0.5, 0.3]]
    batch_size: 2
    # The top scores are at 2, 1, 1.
    expected: 2/3
    calls:
      - library: tensorflow
        api: compile
        args: {loss: sparse_categorical_crossentropy, metrics: [accuracy]}
        expected: 2/3
      - {library: mindspore, api: Model, args: {metrics: [accuracy]}, expected: 2/3}
      - {library: mindspore, api: Model, args: {metrics: [topk]}, expected: {raises: TypeError}}

  - id: precision/string-in-lower-case
    title: Only Keras 3 knows the string "precision"
    metric: precision
    y_true: [1, 0, 0]
    y_pred: [0.9, 0.8, 0.1]
    # One of the two predicted positives is right.
    expected: 1/2
    calls:
      - {library: tensorflow, api: compile, args: {metrics: [precision]}}
      - {library: tensorflow, api: compile, args: {metrics: [Precision]}, expected: 1/2}
