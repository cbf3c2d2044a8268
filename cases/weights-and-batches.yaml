# Sample weights and batches.
cases:
  # The right rows weigh 0.5 + 0.5, of 2.5.
  - id: accuracy/fractional-weights
    title: MindSpore takes no weights, and fractions cannot be had by repeating rows
    tags: [weights]
    metric: accuracy
    y_true: [0, 1, 1]
    y_pred: [[0.9, 0.1], [0.2, 0.8], [0.6, 0.4]]
    sample_weight: [0.5, 0.5, 1.5]
    expected: 2/5

  # Class 0: 1 of 1 + 3. Class 1: 2 of 2.
  - id: precision/whole-weights
    title: Whole weights are repeats, which any library can count
    tags: [weights]
    metric: precision
    y_true: [[1, 0], [0, 1], [0, 1]]
    y_pred: [[0.9, 0.1], [0.2, 0.8], [0.6, 0.4]]
    sample_weight: [1, 2, 3]
    conventions: {average: macro}
    expected: 5/8

  - id: confusion_matrix/fractional-weights
    title: TensorFlow's integer matrix truncates the weights
    tags: [weights]
    metric: confusion_matrix
    y_true: [0, 1, 1]
    y_pred: [0, 1, 0]
    sample_weight: [0.5, 0.5, 1.5]
    expected: [[0.5, 0], [1.5, 0.5]]

  - id: accuracy/weighted-vector-of-scores
    title: TensorFlow 1's BinaryAccuracy raises on one weight for each of (N,) scores
    tags: [weights, defect]
    metric: accuracy
    y_true: [0, 1, 1]
    y_pred: [0.1, 0.9, 0.2]
    sample_weight: [1, 1, 2]
    expected: 2/4

  - id: accuracy/count
    title: The number of right rows, rather than their share
    tags: [scale]
    metric: accuracy
    y_true: [0, 1, 2, 2]
    y_pred: [0, 1, 2, 0]
    conventions: {scale: count}
    expected: 3

  - id: accuracy/uneven-batches
    title: TensorFlow 1 averages the batches' accuracies, so a short last batch counts in full
    tags: [batches, defect]
    metric: accuracy
    y_true: [1, 1, 1]
    y_pred: [0.9, 0.9, 0.1]
    batch_size: 2
    expected: 2/3

  # TP 1 and FP 1 in the first batch, TP 1 in the second.
  - id: precision/pooled-batches
    title: Counts are pooled over batches
    tags: [batches]
    metric: precision
    <<: &batched {y_true: [1, 0, 1], y_pred: [1, 1, 1], batch_size: 2}
    expected: 2/3

  - {id: precision/mean-of-batches, title: A hand-written loop often averages the batches instead,
     tags: [batches], metric: precision, <<: *batched, conventions: {batches: mean}, expected: 3/4}

  # 2**24, and then 139 rows of weight 1.
  - id: true_positives/beyond-float32
    title: Keras counts in float32, where adding 1 to 16,777,216 changes nothing
    tags: [weights, batches]
    metric: true_positives
    y_true: &ones [1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1,
      1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1,
      1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1,
      1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1,
      1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1]
    y_pred: *ones
    sample_weight: [16777216, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1,
      1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1,
      1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1,
      1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1,
      1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1]
    batch_size: 1
    expected: 16777355
