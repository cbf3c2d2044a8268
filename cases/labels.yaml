# How labels are read, and which shapes each library takes.
cases:
  # Two rows are predicted 1, and one of them is.
  - id: precision/minus-one-labels
    title: Keras counts every nonzero label as positive, -1 too
    tags: [labels]
    metric: precision
    y_true: [1, -1, -1]
    y_pred: [0.9, 0.9, 0.1]
    expected: 1/2

  # Predictions 1, 1, -1: class -1 has precision 1/1, and class 1 has 1/2.
  - id: precision/minus-one-as-index
    title: MindSpore uses labels as indexes, so -1 is the last class
    tags: [labels]
    metric: precision
    y_true: [1, -1, -1]
    y_pred: [[0.1, 0.9], [0.1, 0.9], [0.9, 0.1]]
    conventions: {average: none}
    expected: [1, 1/2]

  - id: accuracy/labels-from-one
    title: Labels that start at 1 are compared with column numbers that start at 0
    tags: [labels]
    metric: accuracy
    y_true: [1, 2, 3]
    y_pred: [[0.8, 0.1, 0.1], [0.1, 0.8, 0.1], [0.1, 0.1, 0.8]]
    expected: 1

  # Per class 1/1, 1/2 and 0/0, which counts as 0.
  - id: precision/multiclass-labels
    title: Keras's Precision takes class numbers for scores, and every class but 0 for positive
    tags: [labels]
    metric: precision
    y_true: [0, 1, 2]
    y_pred: [0, 1, 1]
    conventions: {average: macro}
    expected: 1/2

  - id: f1/label-column-beside-scores
    title: Keras 3's F1Score broadcasts a column of labels across the classes, without an error
    tags: [labels, shape]
    metric: f1
    y_true: [[0], [1], [2]]
    y_pred: [[0.8, 0.1, 0.1], [0.1, 0.8, 0.1], [0.1, 0.1, 0.8]]
    conventions: {average: macro}
    expected: 1

  - id: f1/column-of-ones
    title: MindSpore takes a batch of (N,1) labels that are all 1 for class 0
    tags: [labels, shape, defect]
    metric: f1
    y_true: [[1], [0]]
    y_pred: [[0.1, 0.9], [0.8, 0.2]]
    batch_size: 1
    conventions: {average: macro}
    expected: 1

  - id: recall/float-labels
    title: Labels stored as floats are refused by MindSpore
    tags: [labels, dtype]
    metric: recall
    y_true: [1.0, 0.0, 1.0]
    y_pred: [[0.1, 0.9], [0.8, 0.2], [0.7, 0.3]]
    conventions: {average: none}
    expected: [1, 1/2]

  # Spam: TP 1, FP 1, FN 1.
  - id: f1/text-labels
    title: Only scikit-learn takes text labels
    tags: [labels, text-labels]
    metric: f1
    y_true: [spam, ham, spam, ham, ham]
    y_pred: [spam, spam, ham, ham, ham]
    conventions: {positive_label: spam}
    expected: 1/2

  - id: accuracy/text-labels
    title: Keras 3 compares text for equality, where Keras 2 raises
    tags: [labels, text-labels]
    metric: accuracy
    y_true: [退款, 投诉, 咨询, 退款]
    y_pred: [退款, 咨询, 咨询, 退款]
    expected: 3/4

  - id: recall/named-columns
    title: "`classes` says which text label each column of scores belongs to"
    tags: [labels, text-labels]
    metric: recall
    classes: [dog, cat, bird]
    y_true: [cat, cat, dog, bird]
    y_pred: [[0.1, 0.8, 0.1], [0.7, 0.2, 0.1], [0.6, 0.3, 0.1], [0.2, 0.5, 0.3]]
    conventions: {average: none}
    expected: [1, 1/2, 0]

  - id: recall/one-hot-predictions
    title: Predictions that are already one-hot need no decision
    tags: [shape]
    metric: recall
    y_true: [[1, 0, 0], [0, 1, 0], [0, 0, 1], [0, 0, 1]]
    y_pred: [[1, 0, 0], [0, 0, 1], [0, 0, 1], [0, 1, 0]]
    conventions: {average: macro}
    expected: 1/2

  - id: precision/sparse-truth-beside-scores
    title: Keras's Precision refuses class numbers beside a matrix of scores
    tags: [shape]
    metric: precision
    y_true: [0, 1, 2, 2]
    y_pred: [[0.8, 0.1, 0.1], [0.1, 0.8, 0.1], [0.1, 0.1, 0.8], [0.6, 0.1, 0.3]]
    conventions: {average: macro}
    expected: 5/6

  - id: recall/label-columns
    title: (N,1) labels are (N,) labels to scikit-learn and Keras, and an error to evaluate
    tags: [shape]
    metric: recall
    y_true: [[1], [1], [0]]
    y_pred: [[1], [0], [0]]
    expected: 1/2

  - id: recall/vector-beside-column
    title: (N,) truth beside (N,1) scores works in TensorFlow 2 and raises in TensorFlow 1
    tags: [shape]
    metric: recall
    y_true: [1, 1, 0]
    y_pred: [[0.9], [0.2], [0.1]]
    expected: 1/2

  # Only the third row is right throughout; 8 of the 12 cells are.
  - id: accuracy/multilabel-rows
    title: Multilabel accuracy counts whole rows, except in Keras
    tags: [multilabel]
    metric: accuracy
    <<: &multilabel
      y_true: [[1, 1, 0], [0, 1, 0], [1, 0, 1], [0, 0, 1]]
      y_pred: [[1, 0, 0], [0, 1, 1], [1, 0, 1], [1, 1, 1]]
    expected: 1/4

  - {id: accuracy/multilabel-cells, title: Keras's accuracy per cell as the target,
     tags: [multilabel], metric: accuracy, <<: *multilabel, conventions: {unit: cell}, expected: 8/12}

  - id: accuracy/multilabel-by-argmax
    title: CategoricalAccuracy keeps only the first label of each row
    tags: [multilabel]
    metric: accuracy
    <<: *multilabel
    expected: 1/4
    calls: [{library: tensorflow, api: CategoricalAccuracy, expected: 3/4}]

  # Columns: 2/3, 1/2 and 2/3. Rows: 1/1, 1/2, 2/2 and 1/3.
  - {id: precision/multilabel-macro, title: MindSpore's multilabel average is over rows and not classes,
     tags: [multilabel, averaging], metric: precision, <<: *multilabel,
     conventions: {average: macro}, expected: 11/18}
  - {id: precision/multilabel-samples, title: The mean over rows, tags: [multilabel, averaging],
     metric: precision, <<: *multilabel, conventions: {average: samples}, expected: 17/24}
  - {id: precision/multilabel-per-sample, title: MindSpore's multilabel default is one value per row,
     tags: [multilabel, averaging], metric: precision, <<: *multilabel,
     conventions: {average: per_sample}, expected: [1, 1/2, 1, 1/3]}

  # Columns: 4/5, 2/4 and 4/5.
  - {id: f1/multilabel, title: MindSpore's F1 has no multilabel mode, tags: [multilabel],
     metric: f1, <<: *multilabel, conventions: {average: macro}, expected: 7/10}

  # Above 0.5: (1, 1, 0) and (0, 0, 1). Of the four true cells, three are found.
  - id: recall/multilabel-scores
    title: Multilabel scores must be thresholded by hand for MindSpore and scikit-learn
    tags: [multilabel]
    metric: recall
    y_true: [[1, 1, 0], [0, 1, 1]]
    y_pred: [[0.9, 0.6, 0.2], [0.1, 0.4, 0.7]]
    conventions: {average: micro}
    expected: 3/4

  - id: recall/scores-that-start-whole
    title: evaluate truncates a row of scores, unless its first is a whole number, when it raises
    tags: [multilabel]
    metric: recall
    y_true: [[1, 1], [0, 1]]
    y_pred: [[1.0, 0.6], [0.1, 0.4]]
    conventions: {average: micro}
    expected: 2/3

  # Four rows are predicted, and the two of them labelled 0.9 are true.
  - id: precision/smoothed-labels
    title: Keras counts every smoothed label as positive, and evaluate none
    source: https://github.com/keras-team/keras/issues/16022
    tags: [labels, soft-labels, public-report]
    metric: precision
    y_true: [0.1, 0.9, 0.1, 0.9, 0.1]
    y_pred: [0.8, 0.9, 0.7, 0.6, 0.2]
    conventions: {truth: rounded}
    expected: 2/4

  - id: accuracy/smoothed-labels
    title: No smoothed label equals a thresholded score in Keras, and evaluate truncates both to 0
    tags: [labels, soft-labels]
    metric: accuracy
    y_true: [0.9, 0.9, 0.1]
    y_pred: [0.8, 0.3, 0.2]
    conventions: {truth: rounded}
    expected: 2/3

  - id: accuracy/smoothed-one-hot
    title: CategoricalAccuracy takes the argmax of smoothed rows, which MindSpore refuses
    tags: [labels, soft-labels]
    metric: accuracy
    <<: &smoothed
      y_true: [[0.9, 0.1], [0.1, 0.9], [0.1, 0.9]]
      y_pred: [[0.8, 0.2], [0.3, 0.7], [0.6, 0.4]]
    conventions: {truth: rounded}
    expected: 2/3

  # TP 2, FP 1, FN 1.
  - {id: f1/smoothed-one-hot, title: Keras's F1Score counts a smoothed label in part,
     tags: [labels, soft-labels], metric: f1, <<: *smoothed,
     conventions: {truth: rounded, average: micro}, expected: 2/3}

  - id: recall/truncated-labels
    title: As evaluate reads soft labels, only the row labelled exactly 1 is true
    tags: [labels, soft-labels]
    metric: recall
    y_true: [1.0, 0.9, 0.1]
    y_pred: [1, 0, 0]
    conventions: {truth: truncated}
    expected: 1
