# Balanced accuracy, the Matthews correlation and Cohen's kappa.
cases:
  # Recall is 2/3 for class 1 and 1/2 for class 0.
  - id: balanced_accuracy/binary
    title: The mean of sensitivity and specificity
    tags: [averaging]
    metric: balanced_accuracy
    <<: &column {y_true: [[1], [1], [1], [0], [0]], y_pred: [[1], [1], [0], [1], [0]]}
    expected: 7/12

  # 2/3 + 1/2 - 1.
  - {id: balanced_accuracy/adjusted, title: Rescaled so that chance is 0 it is MindSpore's informedness,
     tags: [scale], metric: balanced_accuracy, <<: *column,
     conventions: {chance: subtracted}, expected: 1/6}

  # (2 * 1 - 1 * 1) / sqrt(3 * 3 * 2 * 2).
  - {id: mcc/column, title: MindSpore's correlation takes labels only as a column, tags: [shape],
     metric: mcc, <<: *column, expected: 1/6}

  # The true classes have recalls of 1/2 and 1.
  - id: balanced_accuracy/class-only-predicted
    title: torchmetrics counts a class that is only predicted as 0, where scikit-learn leaves it out
    tags: [class-set]
    metric: balanced_accuracy
    y_true: [0, 0, 1]
    y_pred: [0, 2, 1]
    expected: 3/4

  - id: balanced_accuracy/one-true-class
    title: Without negatives MindSpore gives NaN, and scikit-learn the recall of the positives
    tags: [zero-division]
    metric: balanced_accuracy
    y_true: [[1], [1]]
    y_pred: [[1], [0]]
    expected: 1/2

  # The cells have a sensitivity of 2/3 and a specificity of 5/6; the classes 1, 1 and 0.
  - id: balanced_accuracy/one-hot
    title: On one-hot rows MindSpore balances true against false cells, and not the classes
    tags: [shape]
    metric: balanced_accuracy
    y_true: [[1, 0, 0], [0, 1, 0], [0, 0, 1]]
    y_pred: [[1, 0, 0], [0, 1, 0], [0, 1, 0]]
    expected: 2/3

  # torchmetrics gives (19 - 1) / sqrt(19 * 1 * 20), and 0.985 for one positive in 100.
  - id: mcc/constant-prediction
    title: Never predicting the rare class has a correlation of 0.92 in torchmetrics
    tags: [zero-division, defect]
    metric: mcc
    y_true: [1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0]
    y_pred: [0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0]
    expected: 0

  - id: mcc/one-class
    title: One class, always right, is 0 in scikit-learn, 1 in torchmetrics and NaN in MindSpore
    tags: [zero-division]
    metric: mcc
    y_true: [[1], [1]]
    y_pred: [[1], [1]]
    expected: 0

  # With w = 1e-9, TN 1000, TP w and FN w: 1000 w / sqrt(w * 2 w * 1000 * (1000 + w)).
  - id: mcc/lopsided-weights
    title: scikit-learn's squared totals cancel when one class has nearly all the weight
    tags: [weights, dtype]
    metric: mcc
    y_true: [0, 1, 1]
    y_pred: [0, 1, 0]
    sample_weight: [1000, 1.0e-9, 1.0e-9]
    expected: 0.7071

  # 65 rows of 64 labels, with TP 1, FN 1 and TN 4158: sqrt(4158 / (2 * 4159)).
  - id: mcc/rare-labels
    title: Beyond 4,096 cells, the float32 totals of torchmetrics can cancel when labels are rare
    tags: [multilabel, dtype]
    metric: mcc
    y_true: [[1, 1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 
      0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0],
      &none [0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 
      0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0],
      *none, *none, *none, *none, *none, *none, *none, *none, *none, *none, *none, *none, *none,
      *none, *none, *none, *none, *none, *none, *none, *none, *none, *none, *none, *none, *none,
      *none, *none, *none, *none, *none, *none, *none, *none, *none, *none, *none, *none, *none,
      *none, *none, *none, *none, *none, *none, *none, *none, *none, *none, *none, *none, *none,
      *none, *none, *none, *none, *none, *none, *none, *none, *none, *none, *none]
    y_pred: [[1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 
      0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0],
      *none,
      *none, *none, *none, *none, *none, *none, *none, *none, *none, *none, *none, *none, *none,
      *none, *none, *none, *none, *none, *none, *none, *none, *none, *none, *none, *none, *none,
      *none, *none, *none, *none, *none, *none, *none, *none, *none, *none, *none, *none, *none,
      *none, *none, *none, *none, *none, *none, *none, *none, *none, *none, *none, *none, *none,
      *none, *none, *none, *none, *none, *none, *none, *none, *none, *none, *none]
    expected: 0.7070

  # Column 0 is right throughout. Column 1 has TP 1, FP 1, FN 0, TN 1: 1 / sqrt(2 * 1 * 2 * 1).
  - id: mcc/each-column
    title: evaluate's multilabel default is one correlation for each column
    tags: [multilabel]
    metric: mcc
    <<: &columns {y_true: [[1, 1], [1, 0], [0, 0]], y_pred: [[1, 1], [1, 1], [0, 0]]}
    conventions: {per_class: separate}
    expected: [1, 1/2]

  - {id: mcc/mean-of-columns, title: Only evaluate averages the correlations of the columns,
     tags: [multilabel], metric: mcc, <<: *columns, conventions: {per_class: mean}, expected: 3/4}

  # Two rows are off by one. The totals are (4, 2, 1) and (3, 2, 2), so chance costs 42/7.
  - id: cohen_kappa/linear
    title: Linear weights make a near miss cost less than a far one
    tags: [ordinal]
    metric: cohen_kappa
    <<: &grades {y_true: [0, 0, 0, 0, 1, 1, 2], y_pred: [0, 0, 0, 1, 1, 2, 2]}
    conventions: {disagreement: linear}
    expected: 2/3

  # Chance costs 64/7.
  - {id: cohen_kappa/quadratic, title: Quadratic weights as in grading contests, tags: [ordinal],
     metric: cohen_kappa, <<: *grades, conventions: {disagreement: quadratic}, expected: 25/32}

  # One row is off by 2. The totals are (1, 1, 0, 1) and (1, 2, 0, 0), so chance costs 20/3.
  - id: cohen_kappa/unused-grade
    title: scikit-learn closes the gap that an unused grade leaves, and so changes the distances
    tags: [ordinal, class-set]
    metric: cohen_kappa
    classes: 4
    y_true: [0, 1, 3]
    y_pred: [0, 1, 1]
    conventions: {disagreement: quadratic}
    expected: 2/5

  - id: cohen_kappa/one-class
    title: With one class, chance agrees as well as the prediction, and kappa is NaN
    tags: [zero-division]
    metric: cohen_kappa
    <<: &one-class {y_true: [1, 1], y_pred: [1, 1]}
    expected: .nan

  - {id: cohen_kappa/one-class-is-one, title: From release 1.9 scikit-learn can replace that NaN,
     tags: [zero-division], metric: cohen_kappa, <<: *one-class,
     conventions: {zero_division: 1}, expected: 1}
