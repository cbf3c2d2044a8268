# The confusion matrix. Rows are the truth in every library.
cases:
  - id: confusion_matrix/gap-in-labels
    title: A label that never occurs has a row in TensorFlow and MindSpore, and none in scikit-learn
    tags: [class-set]
    metric: confusion_matrix
    <<: &gap {y_true: [0, 0, 0, 2], y_pred: [0, 2, 2, 2]}
    expected: [[1, 2], [0, 1]]

  - {id: confusion_matrix/by-truth, title: Rows that sum to 1 and an empty row that stays 0,
     tags: [scale], metric: confusion_matrix, <<: *gap, classes: 3,
     conventions: {normalise: truth}, expected: [[1/3, 0, 2/3], [0, 0, 0], [0, 0, 1]]}
  - {id: confusion_matrix/by-prediction, title: Columns that sum to 1, tags: [scale],
     metric: confusion_matrix, <<: *gap,
     conventions: {normalise: prediction}, expected: [[1, 2/3], [0, 1/3]]}
  - {id: confusion_matrix/by-total, title: Cells that sum to 1, tags: [scale],
     metric: confusion_matrix, <<: *gap,
     conventions: {normalise: all}, expected: [[1/4, 2/4], [0, 1/4]]}

  - id: confusion_matrix/scores
    title: MindSpore takes the argmax of scores, which the others refuse
    tags: [shape]
    metric: confusion_matrix
    y_true: [0, 1, 2]
    y_pred: &scores [[0.7, 0.2, 0.1], [0.3, 0.4, 0.3], [0.1, 0.6, 0.3]]
    expected: [[1, 0, 0], [0, 1, 0], [0, 1, 0]]

  - id: confusion_matrix/one-hot-truth
    title: With one-hot truth, MindSpore counts thresholded cells in a corner of the matrix
    tags: [shape]
    metric: confusion_matrix
    y_true: [[1, 0, 0], [0, 1, 0], [0, 0, 1]]
    y_pred: *scores
    expected: [[1, 0, 0], [0, 1, 0], [0, 1, 0]]

  - id: confusion_matrix/multilabel
    title: Multilabel input has one 2x2 matrix for each label
    tags: [multilabel]
    metric: confusion_matrix
    y_true: [[1, 1], [0, 1], [0, 0]]
    y_pred: [[1, 0], [1, 1], [0, 0]]
    expected: [[[1, 1], [0, 1]], [[1, 0], [1, 1]]]

  - id: confusion_matrix/text-labels
    title: scikit-learn sorts text labels, whatever order `classes` has
    tags: [text-labels]
    metric: confusion_matrix
    classes: [spam, ham]
    y_true: [spam, spam, spam, ham]
    y_pred: [spam, spam, ham, ham]
    expected: [[2, 1], [0, 1]]

  - id: confusion_matrix/label-beyond-num-classes
    title: MindSpore counts the pair (0, 2) as (1, 0) when it has two classes
    tags: [class-set, defect]
    metric: confusion_matrix
    y_true: [0, 1, 0]
    y_pred: [0, 1, 2]
    conventions: {class_set: [0, 1]}
    expected: [[1, 0], [0, 1]]

  - id: confusion_matrix/float-labels
    title: MindSpore thresholds predicted labels that are floats, so 2.0 becomes class 1
    tags: [labels, dtype]
    metric: confusion_matrix
    y_true: [0, 1, 2]
    y_pred: [0.0, 1.0, 2.0]
    expected: [[1, 0, 0], [0, 1, 0], [0, 0, 1]]

  # Only the rows (0, 0) and (0, 2) exist, and the second has no column.
  - id: confusion_matrix/two-labels-beyond-num-classes
    title: torchmetrics sees two distinct labels, accepts them, and counts (0, 2) as (1, 0)
    tags: [class-set, defect]
    metric: confusion_matrix
    classes: 3
    y_true: [0, 0]
    y_pred: [0, 2]
    conventions: {class_set: [0, 1]}
    expected: [[1, 0], [0, 0]]
    calls:
      - library: torchmetrics
        api: MulticlassConfusionMatrix
        args: {num_classes: 2}
        expected: [[1, 0], [1, 0]]

  # 16 * 17 + 0 is 272, which wraps around to 16: the cell (0, 16).
  - id: confusion_matrix/uint8-labels
    title: With uint8 labels and 17 classes, MindSpore counts the pair (16, 0) as (0, 16)
    tags: [labels, dtype, defect]
    metric: confusion_matrix
    y_true: [16]
    y_pred: [0]
    dtype: uint8
    expected: [[0, 0], [1, 0]]
