# Averages, the classes that enter them, and division by zero.
cases:
  # F1 per class is 6/7, 2/4 and 0/1, on supports of 4, 1 and 1.
  - id: f1/imbalanced-macro
    title: The macro average gives a rare class a full share
    tags: [averaging]
    metric: f1
    <<: &imbalanced
      y_true: [[1, 0, 0], [1, 0, 0], [1, 0, 0], [1, 0, 0], [0, 1, 0], [0, 0, 1]]
      y_pred: [[1, 0, 0], [1, 0, 0], [1, 0, 0], [0, 1, 0], [0, 1, 0], [0, 1, 0]]
    conventions: {average: macro}
    expected: 19/42

  - {id: f1/imbalanced-weighted, title: The weighted average follows the supports, tags: [averaging],
     metric: f1, <<: *imbalanced, conventions: {average: weighted}, expected: 55/84}
  - {id: f1/imbalanced-micro, title: The micro average pools the counts, tags: [averaging],
     metric: f1, <<: *imbalanced, conventions: {average: micro}, expected: 4/6}
  - {id: f1/imbalanced-unstated, title: With no average stated each library picks its own,
     tags: [averaging], metric: f1, <<: *imbalanced, expected: 19/42}
  - {id: f1/imbalanced-one-class, title: One class of three against the rest, tags: [averaging],
     metric: f1, <<: *imbalanced, conventions: {positive_label: 1}, expected: 2/4}

  # Class 0 is true twice, and found once.
  - id: recall/positive-label-zero
    title: Keras has no argument for the positive label of a single column
    tags: [averaging]
    metric: recall
    y_true: [0, 0, 1]
    y_pred: [0, 1, 1]
    conventions: {positive_label: 0}
    expected: 1/2

  # Class 1 has TP 1, FN 2, FP 1: 5 / (5 + 8 + 1). Class 0 has no hit.
  - id: fbeta/beta-2
    title: Beta 2 counts a miss four times as much as a false alarm
    tags: [beta]
    metric: fbeta
    y_true: [[0, 1], [0, 1], [0, 1], [1, 0]]
    y_pred: [[0, 1], [1, 0], [1, 0], [0, 1]]
    conventions: {beta: 2, average: none}
    expected: [0, 5/14]

  - id: fbeta/beta-0
    title: Beta 0 is precision, which Keras and MindSpore refuse
    tags: [beta]
    metric: fbeta
    y_true: [1, 1, 1, 0]
    y_pred: [1, 0, 0, 1]
    conventions: {beta: 0}
    expected: 1/2

  # Recall is 1/2 and 1 for the classes in the truth. Class 2 is only predicted, class 3 never seen.
  - id: recall/absent-classes-declared
    title: scikit-learn leaves a class that never occurs out of the mean
    tags: [class-set]
    metric: recall
    <<: &absent {classes: 4, y_true: [0, 0, 1, 1], y_pred: [0, 2, 1, 1]}
    conventions: {average: macro}
    expected: 3/8

  - {id: recall/absent-classes-observed, title: The mean over the three classes that occur,
     tags: [class-set], metric: recall, <<: *absent,
     conventions: {average: macro, class_set: observed}, expected: 3/6}
  - {id: recall/absent-classes-in-truth, title: The mean over the two classes that are true,
     tags: [class-set], metric: recall, <<: *absent,
     conventions: {average: macro, class_set: in_truth}, expected: 3/4}
  - {id: recall/listed-classes, title: The mean over listed classes such as all but the background,
     tags: [class-set], metric: recall, <<: *absent,
     conventions: {average: macro, class_set: [1, 2]}, expected: 1/2}

  - id: precision/nothing-predicted
    title: 0/0 is 0 by default, everywhere
    tags: [zero-division]
    metric: precision
    <<: &nothing-predicted {y_true: [1, 0], y_pred: [0, 0]}
    expected: 0

  - {id: precision/nothing-predicted-is-one, title: Only scikit-learn and evaluate can make 0/0 be 1,
     tags: [zero-division], metric: precision, <<: *nothing-predicted,
     conventions: {zero_division: 1}, expected: 1}

  # Class 0 has 1/2, class 1 has 1/1, and class 2 is never predicted.
  - id: precision/undefined-left-out
    title: An undefined class leaves the mean under NaN, which scikit-learn 1.2 lacks
    tags: [zero-division]
    metric: precision
    y_true: [0, 1, 2]
    y_pred: [0, 1, 0]
    conventions: {average: macro, zero_division: .nan}
    expected: 3/4

  - id: f1/no-positives-is-one
    title: evaluate's f1 has no zero_division, though its precision and recall do
    tags: [zero-division]
    metric: f1
    y_true: [0, 0]
    y_pred: [0, 0]
    conventions: {zero_division: 1}
    expected: 1
    calls:
      - {library: evaluate, api: f1, expected: 0}
      - {library: evaluate, api: f1, args: {zero_division: 1}, expected: {raises: TypeError}}

  # 2 TP / (2 TP + FP + FN) is 0/4.
  - id: f1/no-hits-is-defined
    title: No true positive, yet scikit-learn 1.3 gives an F1 of 1
    source: https://github.com/scikit-learn/scikit-learn/issues/26965
    tags: [zero-division, defect, public-report]
    metric: f1
    y_true: [1, 1, 0, 0, 0]
    y_pred: [0, 0, 1, 1, 0]
    conventions: {zero_division: 1}
    expected: 0

  # From the counts it is 0/1, but precision alone is 0/0.
  - {id: f1/from-undefined-precision, title: An F1 made from precision and recall inherits their NaN,
     tags: [zero-division], metric: f1, <<: *nothing-predicted,
     conventions: {zero_division: .nan, f_formula: rates}, expected: .nan}
  - {id: f1/from-counts, title: An F1 made from the counts is defined when precision is not,
     tags: [zero-division], metric: f1, <<: *nothing-predicted,
     conventions: {zero_division: .nan}, expected: 0}

  # Column 0 has 0/1 and column 1 has 0/0, which counts as 1.
  - id: precision/weighted-without-support
    title: With no true label to weigh by, scikit-learn 1.3 changed from the micro to the macro average
    tags: [zero-division, multilabel]
    metric: precision
    y_true: [[0, 0], [0, 0]]
    y_pred: [[1, 0], [0, 0]]
    conventions: {average: weighted, zero_division: 1}
    expected: 1/2

  - id: f1/tiny-weights
    title: Keras 3's epsilon halves a perfect F1 when the weights are as small as it
    tags: [weights]
    metric: f1
    y_true: [[1, 0], [0, 1]]
    y_pred: [[1, 0], [0, 1]]
    sample_weight: [1.0e-7, 1.0e-7]
    conventions: {average: macro}
    expected: 1

  # The classes that occur have an F1 of 2/3, 4/5 and 1.
  - id: f1/unused-classes
    title: Macro F1 falls as unused classes are declared, in Keras and MindSpore
    source: https://github.com/Lightning-AI/torchmetrics/issues/1664
    tags: [class-set, public-report]
    metric: f1
    classes: 5
    y_true: [0, 0, 1, 1, 2, 2]
    y_pred: [0, 1, 1, 1, 2, 2]
    conventions: {average: macro, class_set: observed}
    expected: 37/45

  # The recalls are 1, 0 and 1.
  - id: accuracy/macro-default
    title: MulticlassAccuracy defaults to balanced accuracy, and the task wrapper to accuracy
    source: https://github.com/Lightning-AI/torchmetrics/issues/2320
    tags: [averaging, public-report]
    metric: accuracy
    y_true: [0, 0, 0, 0, 0, 0, 1, 2]
    y_pred: [0, 0, 0, 0, 0, 0, 0, 2]
    expected: 7/8
    calls:
      - {library: torchmetrics, api: MulticlassAccuracy, args: {num_classes: 3}, expected: 2/3}
      - {library: torchmetrics, api: Accuracy, args: {task: multiclass, num_classes: 3}, expected: 7/8}

  # The mean of 8/10, 2/4 and 0. Five of the eight rows are right.
  - id: f1/micro-default
    title: The task wrapper of torchmetrics pools the classes, so its F1 is the accuracy
    source: https://github.com/Lightning-AI/torchmetrics/issues/2280
    tags: [averaging, public-report]
    metric: f1
    y_true: [0, 0, 0, 0, 1, 1, 2, 2]
    y_pred: [0, 0, 0, 0, 0, 1, 0, 1]
    expected: 13/30

  # Classes 1 and 2 have recalls of 2/3 and 1.
  - id: recall/ignored-class
    title: In torchmetrics an ignored class that is predicted still counts as 0 in the mean
    source: https://github.com/Lightning-AI/torchmetrics/issues/2441
    tags: [class-set, public-report]
    metric: recall
    y_true: [0, 0, 1, 1, 1, 2, 2]
    y_pred: [0, 1, 1, 1, 0, 2, 2]
    conventions: {average: macro, ignore_class: 0}
    expected: 5/6

  - id: accuracy/padding
    title: Only torchmetrics can be told that -100 is padding; the others count it as wrong
    tags: [labels]
    metric: accuracy
    y_true: [0, 1, 1, -100]
    y_pred: [[0.9, 0.1], [0.2, 0.8], [0.6, 0.4], [0.7, 0.3]]
    conventions: {ignore_class: -100}
    expected: 2/3

  # The mean of 2/3, 2/4 and 4/5.
  - id: f1/combined-with-accuracy
    title: An average for f1 breaks evaluate.combine, once accuracy is among its modules
    source: https://github.com/huggingface/transformers/issues/16641
    tags: [averaging, public-report]
    metric: f1
    y_true: [0, 1, 2, 2, 1, 0]
    y_pred: [0, 2, 2, 2, 1, 1]
    conventions: {average: macro}
    expected: 59/90
    calls:
      - {library: evaluate, api: f1, args: {average: macro}, expected: 59/90}
      - library: evaluate
        api: combine
        args: {evaluations: [accuracy, f1], average: macro}
        expected: {raises: TypeError}

  - id: precision/plain-float
    title: evaluate's script must cope with the plain float that scikit-learn returns from 1.6 on
    source: https://github.com/huggingface/evaluate/issues/655
    tags: [public-report]
    metric: precision
    y_true: [1, 0, 1, 1, 0]
    y_pred: [1, 1, 1, 0, 0]
    expected: 2/3
