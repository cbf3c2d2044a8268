# The four counts, the rates of the negatives, and the Hamming loss.
cases:
  # Above 0.5 are the first row, which is true, and the last two, which are not.
  - id: false_positives/scores
    title: Only Keras and torchmetrics report a count; the others' confusion matrices hold it
    tags: [counts]
    metric: false_positives
    <<: &scores {y_true: [1, 1, 0, 0, 0], y_pred: [0.9, 0.5, 0.3, 0.6, 0.7]}
    expected: 2

  - {id: false_negatives/scores, title: A positive on the threshold is missed, tags: [counts],
     metric: false_negatives, <<: *scores, expected: 1}

  # The negatives score 0.3, 0.6 and 0.7.
  - {id: true_negatives/several-thresholds, title: Keras counts once for each threshold,
     tags: [counts], metric: true_negatives, <<: *scores,
     conventions: {threshold: [0.25, 0.65]}, expected: [0, 2]}

  # The float32 0.90000004 is the next above 0.9, but ten times it rounds to 9.
  - id: true_positives/even-thresholds
    title: For thresholds spread evenly from 0 to 1, Keras sorts scores into buckets, which round
    tags: [counts, dtype]
    metric: true_positives
    y_true: [1]
    y_pred: [0.90000004]
    conventions: {threshold: [0.0, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 1.0]}
    expected: [1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 0]

  - id: true_negatives/per-class
    title: A class that never occurs has every row as a true negative
    tags: [counts, class-set]
    metric: true_negatives
    <<: &absent {classes: 3, y_true: [0, 0, 1], y_pred: [0, 1, 1]}
    conventions: {average: none}
    expected: [1, 1, 3]

  # The mean of 1/1, 1/2 and 3/3.
  - {id: specificity/absent-class, title: torchmetrics leaves the perfect absent class out of the mean,
     tags: [class-set], metric: specificity, <<: *absent, conventions: {average: macro}, expected: 5/6}

  # No column has support, so the columns count alike: the mean of 1 and 0 false positives.
  - id: false_positives/weighted-without-support
    title: With no true label to weigh by, StatScores gives NaN
    tags: [counts, zero-division]
    metric: false_positives
    <<: &nothing-true {y_true: [[0, 0], [0, 0]], y_pred: [[1, 0], [0, 0]]}
    conventions: {average: weighted}
    expected: 1/2

  - {id: false_positives/undefined-without-support, title: That NaN as the target,
     tags: [counts, zero-division], metric: false_positives, <<: *nothing-true,
     conventions: {average: weighted, no_support: nan}, expected: .nan}

  # The mean of 1/2 and 2/2.
  - {id: specificity/weighted-without-support, title: With no true label to weigh by torchmetrics gives 0,
     tags: [zero-division], metric: specificity, <<: *nothing-true,
     conventions: {average: weighted}, expected: 3/4}

  - id: specificity/no-negatives
    title: MindSpore gives NaN for 0/0 here, though its Precision and Recall give 0
    tags: [zero-division]
    metric: specificity
    y_true: [[1], [1]]
    y_pred: [[1], [0]]
    expected: 0

  - id: specificity/scores
    title: ConfusionMatrixMetric takes scores without complaint, and counts each as wrong
    tags: [decision]
    metric: specificity
    y_true: [[1], [0], [0]]
    y_pred: [[0.9], [0.2], [0.1]]
    expected: 1

  - id: npv/nothing-predicted-negative
    title: The class of torchmetrics accepts zero_division and ignores it, but its function does not
    tags: [zero-division]
    metric: npv
    y_true: [1, 0]
    y_pred: [1, 1]
    conventions: {zero_division: 1}
    expected: 1
    calls:
      - {library: torchmetrics, api: BinaryNegativePredictiveValue, args: {zero_division: 1}, expected: 0}
      - {library: torchmetrics, api: binary_negative_predictive_value, args: {zero_division: 1}, expected: 1}

  - id: miss_rate/binary
    title: The miss rate is 1 - recall
    tags: [counts]
    metric: miss_rate
    y_true: [[1], [1], [1], [0]]
    y_pred: [[1], [1], [0], [0]]
    expected: 1/3

  # One row of four is wrong. The classes miss 0/3 and 1/1.
  - id: hamming_loss/macro-default
    title: MulticlassHammingDistance defaults to the mean miss rate of the classes
    tags: [averaging]
    metric: hamming_loss
    y_true: [0, 0, 0, 1]
    y_pred: [0, 0, 0, 0]
    expected: 1/4
    calls:
      - {library: torchmetrics, api: MulticlassHammingDistance, args: {num_classes: 2}, expected: 1/2}

  # One row of three is wrong, and with it two cells of nine.
  - id: hamming_loss/one-hot
    title: On one-hot rows scikit-learn counts cells, so the loss shrinks with more classes
    tags: [shape]
    metric: hamming_loss
    y_true: [[1, 0, 0], [0, 1, 0], [0, 0, 1]]
    y_pred: [[1, 0, 0], [0, 1, 0], [0, 1, 0]]
    expected: 1/3
    calls:
      - {library: scikit-learn, api: hamming_loss, expected: 2/9}
      - {library: scikit-learn, api: zero_one_loss, expected: 1/3}

  # The columns are right in 3/3 and 1/3 of the rows, and true in 2 and 1.
  - id: accuracy/each-column
    title: Only torchmetrics gives one accuracy for each label
    tags: [multilabel]
    metric: accuracy
    <<: &columns {y_true: [[1, 1], [1, 0], [0, 0]], y_pred: [[1, 1], [1, 1], [0, 1]]}
    conventions: {unit: cell, per_class: separate}
    expected: [1, 1/3]

  # (2 * 0 + 1 * 2/3) / 3.
  - {id: hamming_loss/weighted-columns, title: The losses of the labels by how often each is true,
     tags: [multilabel], metric: hamming_loss, <<: *columns,
     conventions: {per_class: weighted}, expected: 2/9}

  # Column 0 has 1 of 2 found, and column 1 has 1 of 1.
  - id: recall/skip-channel
    title: skip_channel=True keeps the first channel, and False skips it
    tags: [class-set, defect]
    metric: recall
    <<: &channels {y_true: [[1, 0], [1, 0], [0, 1]], y_pred: [[1, 0], [0, 1], [0, 1]]}
    conventions: {average: micro, class_set: [1]}
    expected: 1
    calls:
      - {library: mindspore, api: ConfusionMatrixMetric, args: {skip_channel: true}, expected: 2/3}
      - {library: mindspore, api: ConfusionMatrixMetric, args: {skip_channel: false}, expected: 1}

  - id: recall/per-sample-first
    title: calculation_method=True is meant to fall back to pooling for (N,C) inputs, but raises
    tags: [defect]
    metric: recall
    <<: *channels
    conventions: {average: micro}
    expected: 2/3
    calls:
      - library: mindspore
        api: ConfusionMatrixMetric
        args: {calculation_method: true}
        expected: {raises: ValueError}

  # One image of two channels. Pooled: TP 3, FP 1, FN 1.
  - id: iou/mean-batch
    title: The documented decrease="mean_batch" of ConfusionMatrixMetric raises
    tags: [overlap, defect]
    metric: iou
    y_true: [[[[1, 0], [0, 0]], [[0, 1], [1, 1]]]]
    y_pred: [[[[1, 1], [0, 0]], [[0, 0], [1, 1]]]]
    conventions: {average: micro}
    expected: 3/5
    calls:
      - {library: mindspore, api: ConfusionMatrixMetric, args: {metric_name: threat score}, expected: 3/5}
      - library: mindspore
        api: ConfusionMatrixMetric
        args: {metric_name: threat score, calculation_method: true, decrease: mean_batch}
        expected: {raises: TypeError}
