# Curves, their areas and their operating points. In the derivations, P and N are the positives
# and negatives from the highest score down, and brackets hold a tie.
inputs:
  # P N P N P N
  - &alternating {y_true: [1, 0, 1, 0, 1, 0], y_pred: [0.9, 0.8, 0.7, 0.4, 0.3, 0.1]}
  # P (P N) N
  - &tied {y_true: [1, 1, 0, 0], y_pred: [0.8, 0.5, 0.5, 0.2]}
  # Class 0: P N N P N. Class 1: P (N N) N P. Class 2: N P (N N) N.
  - &three-classes
    y_true: [0, 1, 2, 0, 1]
    y_pred: [[0.6, 0.3, 0.1], [0.2, 0.5, 0.3], [0.3, 0.3, 0.4], [0.25, 0.25, 0.5], [0.5, 0.2, 0.3]]
  # Label 0: P N P N. Label 1: P P N N. Label 2: P N N P.
  - &three-labels
    y_true: [[1, 0, 1], [0, 1, 0], [1, 1, 0], [0, 0, 1]]
    y_pred: [[0.9, 0.2, 0.4], [0.3, 0.7, 0.6], [0.4, 0.3, 0.5], [0.6, 0.1, 0.8]]
  # Class 0: P N P. Class 1: N P N. Class 2 never occurs.
  - &absent-class
    y_true: [0, 1, 0]
    y_pred: [[0.7, 0.2, 0.1], [0.5, 0.3, 0.2], [0.3, 0.6, 0.1]]
  # P N P
  - &three-rows {y_true: [1, 0, 1], y_pred: [0.75, 0.5, 0.25]}
  # Class 0: (P N) N. Class 1: P (P N).
  - &two-columns {y_true: [0, 1, 1], y_pred: &two-scores [[0.75, 0.25], [0.5, 0.5], [0.75, 0.25]]}
  - &two-labels {y_true: [[1, 0], [0, 1], [0, 1]], y_pred: *two-scores, task: multilabel}

cases:
  # The positives are above 3, 2 and 1 of the 3 negatives.
  - id: roc_auc/alternating
    title: Every library gives the share of pairs that are ranked right
    tags: [curves]
    metric: roc_auc
    <<: *alternating
    expected: 2/3

  # Three of the four pairs are right, and one is tied.
  - id: roc_auc/tied-pair
    title: A tied pair counts half
    tags: [curves]
    metric: roc_auc
    <<: *tied
    expected: 7/8

  # Three of four pairs.
  - id: roc_auc/tied-pair-minoring
    title: Minoring counts a tied pair as wrong
    tags: [curves]
    metric: roc_auc
    <<: *tied
    conventions: {interpolation: minoring}
    expected: 3/4

  # All four pairs.
  - id: roc_auc/tied-pair-majoring
    title: Majoring counts a tied pair as right
    tags: [curves]
    metric: roc_auc
    <<: *tied
    conventions: {interpolation: majoring}
    expected: 1

  # P P P N P N N N: only one of the 16 pairs is wrong.
  - id: roc_auc/crowded-scores
    title: Keras's 200 thresholds put all small scores in one interval
    source: https://github.com/tensorflow/tensorflow/issues/14834
    tags: [curves]
    metric: roc_auc
    y_true: [0, 0, 0, 1, 0, 1, 1, 1]
    y_pred: [0.0005, 0.001, 0.0015, 0.002, 0.0025, 0.003, 0.0035, 0.004]
    expected: 15/16
    calls:
      - {library: tensorflow, api: AUC, expected: 1/2}
      - {library: tensorflow, api: AUC, args: {num_thresholds: 10000}, expected: 15/16}

  # The thresholds 0, 0.5 and 1 leave (P N) N: one pair is tied and one right.
  - id: roc_auc/coarse-grid
    title: Scores between two thresholds tie
    tags: [curves]
    metric: roc_auc
    y_true: [1, 0, 0]
    y_pred: [0.9, 0.6, 0.2]
    conventions: {thresholds: 3}
    expected: 3/4

  # Only the positive is at least 0.5.
  - id: roc_auc/score-on-a-threshold
    title: Keras needs a score above a threshold, and torchmetrics one on it
    tags: [curves]
    metric: roc_auc
    y_true: [1, 0]
    y_pred: [0.5, 0.2]
    conventions: {thresholds: 3}
    expected: 1

  # The thresholds leave (P N) (P N) (P N), which is the diagonal.
  - id: roc_auc/listed-thresholds
    title: Keras joins a list of thresholds to the corners, and torchmetrics does not
    tags: [curves]
    metric: roc_auc
    <<: *alternating
    conventions: {thresholds: [0.35, 0.75]}
    expected: 1/2

  # (P N) P N: the first positive has a tie and a right pair, the second one right pair.
  - id: roc_auc/scores-of-one-on-a-grid
    title: torchmetrics's binned curve starts at (1/2, 1/2) when scores are 1
    tags: [curves]
    metric: roc_auc
    y_true: [1, 0, 1, 0]
    y_pred: [1.0, 1.0, 0.6, 0.1]
    conventions: {thresholds: 5}
    expected: 5/8

  # The positive reaches the threshold 0.3, and the negative does not.
  - id: roc_auc/grid-steps-in-float32
    title: torchmetrics steps its grid in float32, so its 0.3 is above a score of 0.3
    tags: [curves]
    metric: roc_auc
    y_true: [1, 0]
    y_pred: [0.3, 0.25]
    dtype: float64
    conventions: {thresholds: 11}
    expected: 1

  # The positive is the float32 just above 0.9, and the negative is below 0.9.
  - id: roc_auc/grid-scaled-in-float32
    title: Keras scales a score to its grid, which can round it onto a threshold
    tags: [curves]
    metric: roc_auc
    y_true: [1, 0]
    y_pred: [0.90000004, 0.85]
    conventions: {thresholds: 11, comparison: above}
    expected: 1

  # The positive is above the negative.
  - id: roc_auc/logits
    title: Keras clips logits to [0, 1] unless it is told of them
    tags: [curves]
    metric: roc_auc
    y_true: [0, 1]
    y_pred: [2.0, 3.0]
    expected: 1
    calls:
      - {library: tensorflow, api: AUC, versions: ">=2", expected: 1/2}
      - {library: tensorflow, api: AUC, args: {from_logits: true}, versions: ">=2", expected: 1}

  # The positive is above the negative.
  - id: roc_auc/confident-logits
    title: torchmetrics's float32 sigmoid makes both logits 1
    tags: [curves]
    metric: roc_auc
    y_true: [0, 1]
    y_pred: [20.0, 30.0]
    expected: 1

  # Both positives are above both negatives.
  - id: roc_auc/logits-in-batches
    title: torchmetrics applies its sigmoid to one batch and not to the other
    tags: [curves]
    metric: roc_auc
    y_true: [0, 0, 1, 1]
    y_pred: [0.8, 0.1, 0.9, 2.0]
    batch_size: 2
    expected: 1

  # N P N P: one of the four pairs is right. It is the last batch.
  - id: roc_auc/two-batches
    title: MindSpore's ROC keeps only the last batch
    tags: [curves]
    metric: roc_auc
    y_true: [0, 1, 0, 1]
    y_pred: [0.9, 0.1, 0.2, 0.8]
    batch_size: 2
    expected: 1/4

  # Both positives are above both negatives. With 0 on top, they are above one of the two.
  - id: roc_auc/uint8-scores
    title: MindSpore negates the scores of an 8-bit map, which puts 0 on top
    tags: [curves]
    metric: roc_auc
    y_true: [0, 0, 1, 1]
    y_pred: [0, 10, 200, 255]
    dtype: uint8
    expected: 1

  # The positive is above the negative.
  - id: roc_auc/float64-scores
    title: evaluate and Keras round scores to float32, where these two tie
    tags: [curves]
    metric: roc_auc
    y_true: [0, 1]
    y_pred: [0.6, 0.600000001]
    dtype: float64
    expected: 1

  # The positive is above both negatives.
  - id: roc_auc/minus-one-labels
    title: Keras takes the label -1 for positive
    tags: [curves]
    metric: roc_auc
    y_true: [1, -1, -1]
    y_pred: [0.9, 0.5, 0.1]
    expected: 1

  # The 2 is above both 1s.
  - id: roc_auc/labels-one-and-two
    title: scikit-learn takes the greater label for positive, and MindSpore the label 1
    tags: [curves]
    metric: roc_auc
    y_true: [2, 1, 1]
    y_pred: [0.9, 0.5, 0.1]
    classes: [1, 2]
    expected: 1

  # Rounded, the rows are P N P.
  - id: roc_auc/soft-labels
    title: Keras takes any soft label but 0 for positive, and BinaryAUROC only a label of 1
    tags: [curves]
    metric: roc_auc
    y_true: [0.9, 0.1, 1.0]
    y_pred: [0.75, 0.5, 0.25]
    conventions: {truth: rounded}
    expected: 1/2

  # Recall is 1/2 and specificity 2/3.
  - id: roc_auc/predicted-labels
    title: Hard predictions make a curve of one corner, whose area is the balanced accuracy
    tags: [curves]
    metric: roc_auc
    y_true: [1, 1, 0, 0, 0]
    y_pred: [1, 0, 1, 0, 0]
    expected: 7/12

  # The positive of weight 3 is above the negative, and that of weight 1 below it.
  - id: roc_auc/weights
    title: A pair weighs the product of its rows' weights
    tags: [curves]
    metric: roc_auc
    <<: *three-rows
    sample_weight: [3, 2, 1]
    expected: 3/4

  # Without the last row: P N P.
  - id: roc_auc/padding
    title: Only torchmetrics has an argument for rows to leave out
    tags: [curves]
    metric: roc_auc
    y_true: [1, 0, 1, -100]
    y_pred: [0.75, 0.5, 0.25, 0.9]
    conventions: {ignore_class: -100}
    expected: 1/2

  # There is no pair.
  - id: roc_auc/one-class
    title: Without a negative, libraries give NaN, 0 or an error
    tags: [curves]
    metric: roc_auc
    y_true: [1, 1]
    y_pred: [0.3, 0.8]
    expected: .nan

  # Up to an FPR of 1/2 the area is 1/3 * 1/3 + 1/6 * 2/3 = 2/9, and chance has 1/8: (1 + (2/9 -
  # 1/8) / (1/2 - 1/8)) / 2.
  - id: roc_auc/partial
    title: A partial area is rescaled so that chance gives 0.5
    tags: [curves]
    metric: roc_auc
    <<: *alternating
    conventions: {max_fpr: 0.5}
    expected: 17/27

  # The mean of 4/6, 3/6 and 3/4.
  - id: roc_auc/multiclass
    title: MindSpore's multiclass ROC mixes up the scores
    tags: [curves]
    metric: roc_auc
    <<: *three-classes
    expected: 23/36
    calls:
      - {library: torchmetrics, api: AUROC, args: {task: multiclass, num_classes: 3}}
      - {library: torchmetrics, api: auroc, args: {task: multiclass, num_classes: 3}}
      - {library: torchmetrics, api: MulticlassAUROC, args: {num_classes: 3}}
      - {library: torchmetrics, api: multiclass_auroc, args: {num_classes: 3}}

  # (2 * 4/6 + 2 * 3/6 + 3/4) / 5.
  - id: roc_auc/multiclass-weighted
    title: Classes weigh as often as they are true
    tags: [curves]
    metric: roc_auc
    <<: *three-classes
    conventions: {average: weighted, multi_class: ovr}
    expected: 37/60

  # Of the 10 false cells, the five true ones beat 10, 9, 8, 2.5 and 1.5.
  - id: roc_auc/multiclass-flat
    title: A micro average ranks all cells together
    tags: [curves]
    metric: roc_auc
    <<: *three-classes
    conventions: {average: micro}
    expected: 31/50

  # 0 against 1 gives 3/4 and 2 against 1 gives 1. The other four ordered pairs give 1/2.
  - id: roc_auc/one-against-one
    title: Each class is ranked against each other class in turn
    tags: [curves]
    metric: roc_auc
    <<: *three-classes
    conventions: {multi_class: ovo}
    expected: 5/8

  # Each row's own class has the highest score in its column, so every pair gives 1.
  - id: roc_auc/one-against-one-column-truth
    title: Before 1.10, scikit-learn cannot pair the classes of an (N,1) truth
    tags: [curves]
    metric: roc_auc
    y_true: [[0], [1], [2]]
    y_pred: [[0.5, 0.25, 0.25], [0.25, 0.5, 0.25], [0.25, 0.25, 0.5]]
    conventions: {multi_class: ovo}
    expected: 1

  # The second logit leads by 1, 2 and -1, so each class has its rows on top. The raw columns do
  # not.
  - id: roc_auc/multiclass-logits
    title: A softmax reorders a column of logits
    tags: [curves]
    metric: roc_auc
    y_true: [1, 1, 0]
    y_pred: [[4.0, 5.0], [-2.0, 0.0], [3.0, 2.0]]
    expected: 1

  # Classes 0 and 1 each have one right pair of two.
  - id: roc_auc/absent-class
    title: An absent class makes the mean NaN in scikit-learn, and counts as 0 in torchmetrics
    tags: [curves]
    metric: roc_auc
    <<: *absent-class
    conventions: {one_class: skipped}
    expected: 1/2
    calls:
      - {library: scikit-learn, api: roc_auc_score, args: {multi_class: ovr, labels: [0, 1, 2]}}
      - {library: scikit-learn, api: roc_auc_score, args: {multi_class: ovo, labels: [0, 1, 2]}}

  # The mean of 3/4, 1 and 1/2.
  - id: roc_auc/multilabel
    title: Keras pools the labels unless it is given multi_label
    tags: [curves]
    metric: roc_auc
    <<: *three-labels
    expected: 3/4
    calls:
      - {library: tensorflow, api: AUC}
      - {library: tensorflow, api: AUC, args: {multi_label: true}, versions: ">=2", expected: 3/4}
      - {library: torchmetrics, api: AUROC, args: {task: multilabel, num_labels: 3}}
      - {library: torchmetrics, api: MultilabelAUROC, args: {num_labels: 3}}
      - {library: torchmetrics, api: multilabel_auroc, args: {num_labels: 3}}
      - {library: torchmetrics, api: BinaryAUROC}
      - {library: torchmetrics, api: binary_auroc}

  # The precisions at the positives are 1, 2/3 and 3/5.
  - id: pr_auc/alternating
    title: Keras's area is not average precision
    tags: [curves]
    metric: pr_auc
    <<: *alternating
    expected: 34/45

  # The mean of (1 + 1)/2, (1/2 + 2/3)/2 and (2/4 + 3/5)/2.
  - id: pr_auc/trapezoid
    title: The trapezoid rule on the curve is not average precision either
    tags: [curves]
    metric: pr_auc
    <<: *alternating
    conventions: {interpolation: trapezoid}
    expected: 32/45
    calls:
      - {library: scikit-learn, api: auc, args: {x: recall}, expected: 32/45}
      - {library: scikit-learn, api: average_precision_score, expected: 34/45}

  # The mean of 1, 1 - ln(3/2) and 1 - 2 ln(5/4).
  - id: pr_auc/davis-goadrich
    title: Keras's interpolation integrates precision along each rise
    tags: [curves]
    metric: pr_auc
    <<: *alternating
    conventions: {interpolation: davis_goadrich}
    expected: 0.716083

  # The precisions at the positives are 1 and 2/3.
  - id: pr_auc/tied-pair
    title: A tie has the precision of all its rows
    tags: [curves]
    metric: pr_auc
    <<: *tied
    expected: 5/6
    calls:
      - {library: tensorflow, api: AUC,
         args: {curve: PR, summation_method: minoring}, expected: 1/3}
      - {library: tensorflow, api: AUC, args: {curve: PR, summation_method: majoring}, expected: 1}

  # Recall is 0/0.
  - id: pr_auc/no-positives
    title: Average precision without a positive is undefined, and libraries say 0
    source: https://github.com/scikit-learn/scikit-learn/issues/8245
    tags: [curves]
    metric: pr_auc
    y_true: [0, 0, 0, 0]
    y_pred: [0.15, 0.45, 0.55, 0.85]
    expected: .nan

  # Recall gains 3/4 at precision 1, and 1/4 at 4/6.
  - id: pr_auc/weights
    title: Weights count in both precision and recall
    tags: [curves]
    metric: pr_auc
    <<: *three-rows
    sample_weight: [3, 2, 1]
    expected: 11/12

  # Spam is first and third: the mean of 1 and 2/3.
  - id: pr_auc/text-labels
    title: A text label needs pos_label
    tags: [curves]
    metric: pr_auc
    y_true: [spam, ham, spam]
    y_pred: [0.75, 0.5, 0.25]
    conventions: {positive_label: spam}
    expected: 5/6

  # The thresholds leave (P N P) (N P N): recall gains 2/3 at precision 2/3, and 1/3 at 1/2.
  - id: pr_auc/coarse-grid
    title: On a grid, each interval has one precision
    tags: [curves]
    metric: pr_auc
    <<: *alternating
    conventions: {thresholds: 3}
    expected: 11/18

  # The mean of (1 + 2/4)/2, (1 + 2/5)/2 and 1/2.
  - id: pr_auc/multiclass
    title: Each class is ranked against the rest
    tags: [curves]
    metric: pr_auc
    <<: *three-classes
    expected: 13/20
    calls:
      - {library: torchmetrics, api: AveragePrecision, args: {task: multiclass, num_classes: 3}}
      - {library: torchmetrics, api: average_precision, args: {task: multiclass, num_classes: 3}}
      - {library: torchmetrics, api: MulticlassAveragePrecision, args: {num_classes: 3}}
      - {library: torchmetrics, api: multiclass_average_precision, args: {num_classes: 3}}

  # The mean of (1 + 2/3)/2 and 1/2.
  - id: pr_auc/absent-class
    title: torchmetrics leaves an absent class out of the mean
    tags: [curves]
    metric: pr_auc
    <<: *absent-class
    conventions: {one_class: skipped}
    expected: 2/3

  # Class 0 has precision 1 throughout, and class 1 is left out.
  - id: pr_auc/only-class-zero
    title: torchmetrics counts an absent class as 0 if every label is 0
    tags: [curves]
    metric: pr_auc
    y_true: [0, 0]
    y_pred: [[0.8, 0.2], [0.6, 0.4]]
    conventions: {one_class: skipped}
    expected: 1

  # The mean of (1 + 2/3)/2, 1 and (1 + 2/4)/2.
  - id: pr_auc/multilabel
    title: Mean average precision is the mean over the labels
    tags: [curves]
    metric: pr_auc
    <<: *three-labels
    expected: 31/36
    calls:
      - {library: torchmetrics, api: AveragePrecision, args: {task: multilabel, num_labels: 3}}
      - {library: torchmetrics, api: MultilabelAveragePrecision, args: {num_labels: 3}}
      - {library: torchmetrics, api: multilabel_average_precision, args: {num_labels: 3}}
      - {library: torchmetrics, api: BinaryAveragePrecision}
      - {library: torchmetrics, api: binary_average_precision}

  # The third row is N P P, which gives (1/2 + 2/3)/2. The others give 1.
  - id: pr_auc/by-sample
    title: Each row can rank its own labels
    tags: [curves]
    metric: pr_auc
    <<: *three-labels
    conventions: {average: samples}
    expected: 43/48

  # One step up, one to the right, one up.
  - id: roc_curve/three-rows
    title: The first threshold is infinity, the highest score plus 1, or 1
    tags: [curves]
    metric: roc_curve
    <<: *three-rows
    expected:
      fpr: [0, 0, 1, 1]
      tpr: [0, 1/2, 1/2, 1]
      thresholds: [.inf, 0.75, 0.5, 0.25]

  # P P P N.
  - id: roc_curve/straight-run
    title: scikit-learn drops a point within a straight run
    tags: [curves]
    metric: roc_curve
    y_true: [1, 1, 1, 0]
    y_pred: [0.875, 0.75, 0.5, 0.25]
    expected:
      fpr: [0, 0, 0, 0, 1]
      tpr: [0, 1/3, 2/3, 1, 1]
      thresholds: [.inf, 0.875, 0.75, 0.5, 0.25]

  # P N.
  - id: roc_curve/logits
    title: torchmetrics reports thresholds after its sigmoid
    tags: [curves]
    metric: roc_curve
    y_true: [1, 0]
    y_pred: [2.0, -1.0]
    expected:
      fpr: [0, 0, 1]
      tpr: [0, 1, 1]
      thresholds: [.inf, 2, -1]

  # The positives weigh 3 and 1.
  - id: roc_curve/weights
    title: A row of weight 0 has no point
    tags: [curves]
    metric: roc_curve
    y_true: [1, 0, 1, 0]
    y_pred: [0.75, 0.5, 0.25, 0.125]
    sample_weight: [3, 2, 1, 0]
    expected:
      fpr: [0, 0, 1, 1]
      tpr: [0, 3/4, 3/4, 1]
      thresholds: [.inf, 0.75, 0.5, 0.25]

  # Class 0 has 1 positive and 2 negatives, and class 1 the reverse.
  - id: roc_curve/multiclass
    title: Each class has a curve of its own
    tags: [curves]
    metric: roc_curve
    <<: *two-columns
    expected:
      fpr: [[0, 1/2, 1], [0, 0, 1]]
      tpr: [[0, 1, 1], [0, 1/2, 1]]
      thresholds: [[.inf, 0.75, 0.5], [.inf, 0.5, 0.25]]
    calls:
      - {library: torchmetrics, api: ROC, args: {task: multiclass, num_classes: 2}}
      - {library: torchmetrics, api: roc, args: {task: multiclass, num_classes: 2}}
      - {library: torchmetrics, api: MulticlassROC, args: {num_classes: 2}}
      - {library: torchmetrics, api: multiclass_roc, args: {num_classes: 2}}

  # As for the same rows as classes.
  - id: roc_curve/multilabel
    title: Each label has a curve of its own, but MindSpore pools them
    tags: [curves]
    metric: roc_curve
    <<: *two-labels
    expected:
      fpr: [[0, 1/2, 1], [0, 0, 1]]
      tpr: [[0, 1, 1], [0, 1/2, 1]]
      thresholds: [[.inf, 0.75, 0.5], [.inf, 0.5, 0.25]]
    calls:
      - {library: torchmetrics, api: ROC, args: {task: multilabel, num_labels: 2}}
      - {library: torchmetrics, api: MultilabelROC, args: {num_labels: 2}}
      - {library: torchmetrics, api: multilabel_roc, args: {num_labels: 2}}
      - {library: torchmetrics, api: BinaryROC}
      - {library: torchmetrics, api: binary_roc}

  - id: roc_auc/uint8-truth-with-ignore-index
    title: torchmetrics raises, although no cell is ignored
    tags: [curves, dtype, defect]
    metric: roc_auc
    y_true: [[1, 1], [0, 0]]
    y_pred: [[0.9, 0.8], [0.1, 0.3]]
    dtype: {y_true: uint8}
    expected: 1
    calls:
      - library: torchmetrics
        api: MultilabelAUROC
        args: {num_labels: 2, thresholds: 200, ignore_index: 255}

  # The true and the false cells are both 0.25, 0.5 and 0.75.
  - id: roc_curve/pooled-on-a-grid
    title: torchmetrics's class cannot pool the classes on a grid
    tags: [curves]
    metric: roc_curve
    <<: *two-columns
    conventions: {average: micro, thresholds: 3}
    expected:
      fpr: [0, 2/3, 1]
      tpr: [0, 2/3, 1]
      thresholds: [1, 0.5, 0]

  # All three rows pass, then P N, then P.
  - id: pr_curve/three-rows
    title: The curve ends at precision 1 and recall 0, without a threshold
    tags: [curves]
    metric: pr_curve
    <<: *three-rows
    expected:
      precision: [2/3, 1/2, 1, 1]
      recall: [1, 1/2, 1/2, 0]
      thresholds: [0.25, 0.5, 0.75]

  # Precision is 0, and recall 0/0.
  - id: pr_curve/no-positives
    title: Without a positive, libraries make recall 1
    tags: [curves]
    metric: pr_curve
    y_true: [0, 0]
    y_pred: [0.25, 0.5]
    expected:
      precision: [0, 0, 1]
      recall: [.nan, .nan, 0]
      thresholds: [0.25, 0.5]

  # All rows pass, then those with the higher score.
  - id: pr_curve/multiclass
    title: Each class has a curve of its own
    tags: [curves]
    metric: pr_curve
    <<: *two-columns
    expected:
      precision: [[1/3, 1/2, 1], [2/3, 1, 1]]
      recall: [[1, 1, 0], [1, 1/2, 0]]
      thresholds: [[0.5, 0.75], [0.25, 0.5]]
    calls:
      - {library: torchmetrics, api: PrecisionRecallCurve, args: {task: multiclass, num_classes: 2}}
      - {library: torchmetrics, api: precision_recall_curve,
         args: {task: multiclass, num_classes: 2}}
      - {library: torchmetrics, api: MulticlassPrecisionRecallCurve, args: {num_classes: 2}}
      - {library: torchmetrics, api: multiclass_precision_recall_curve, args: {num_classes: 2}}

  # As for the same rows as classes.
  - id: pr_curve/multilabel
    title: Each label has a curve of its own
    tags: [curves]
    metric: pr_curve
    <<: *two-labels
    expected:
      precision: [[1/3, 1/2, 1], [2/3, 1, 1]]
      recall: [[1, 1, 0], [1, 1/2, 0]]
      thresholds: [[0.5, 0.75], [0.25, 0.5]]
    calls:
      - {library: torchmetrics, api: PrecisionRecallCurve, args: {task: multilabel, num_labels: 2}}
      - {library: torchmetrics, api: MultilabelPrecisionRecallCurve, args: {num_labels: 2}}
      - {library: torchmetrics, api: multilabel_precision_recall_curve, args: {num_labels: 2}}
      - {library: torchmetrics, api: BinaryPrecisionRecallCurve}
      - {library: torchmetrics, api: binary_precision_recall_curve}

  # Class 0 loses one of its two rows at 0.75. Class 1 has no positive.
  - id: pr_curve/only-class-zero
    title: torchmetrics reports full recall throughout if every label is 0
    tags: [curves]
    metric: pr_curve
    y_true: [0, 0]
    y_pred: [[0.75, 0.25], [0.5, 0.5]]
    expected:
      precision: [[1, 1, 1], [0, 0, 1]]
      recall: [[1, 1/2, 0], [.nan, .nan, 0]]
      thresholds: [[0.5, 0.75], [0.25, 0.5]]

  # No negative may pass, so only the first positive does.
  - id: sensitivity_at_specificity/best-or-nearest
    title: TensorFlow 1 takes the nearest specificity, even below the minimum
    tags: [curves]
    metric: sensitivity_at_specificity
    <<: *alternating
    conventions: {minimum: 0.8}
    expected: 1/3

  # N N N P N N: three of five negatives may pass, and the positive comes next.
  - id: sensitivity_at_specificity/exactly-on-the-minimum
    title: torchmetrics passes over a specificity of exactly 0.4
    tags: [curves]
    metric: sensitivity_at_specificity
    y_true: [0, 0, 0, 1, 0, 0]
    y_pred: [0.9, 0.8, 0.7, 0.3, 0.2, 0.1]
    conventions: {minimum: 0.4}
    expected: 1

  # With no minimum, every row may pass.
  - id: sensitivity_at_specificity/positive-scored-zero
    title: No threshold of Keras lets a score of 0 pass
    tags: [curves]
    metric: sensitivity_at_specificity
    y_true: [1, 0, 1]
    y_pred: [0.9, 0.5, 0.0]
    conventions: {minimum: 0}
    expected: 1

  # Specificity is 0/0.
  - id: specificity_at_sensitivity/no-negatives
    title: Without a negative, Keras reports 0 and torchmetrics 1
    tags: [curves]
    metric: specificity_at_sensitivity
    y_true: [1, 1]
    y_pred: [0.3, 0.8]
    conventions: {minimum: 0.5}
    expected: .nan

  # Both rows must pass.
  - id: precision_at_recall/positive-scored-zero
    title: Keras cannot reach full recall past a score of 0
    tags: [curves]
    metric: precision_at_recall
    y_true: [1, 0]
    y_pred: [0.0, 0.5]
    conventions: {minimum: 1}
    expected: 1/2

  # The first five rows hold all 3 positives.
  - id: recall_at_precision/exactly-on-the-minimum
    title: A precision of exactly the minimum reaches it
    tags: [curves]
    metric: recall_at_precision
    <<: *alternating
    conventions: {minimum: 0.6}
    expected: 1

  # One of 3, one of 3 and two of 4 negatives may pass.
  - id: sensitivity_at_specificity/multiclass
    title: Each class has an operating point of its own
    tags: [curves]
    metric: sensitivity_at_specificity
    <<: *three-classes
    conventions: {minimum: 0.5}
    expected: [1/2, 1/2, 1]
    calls:
      - {library: torchmetrics, api: SensitivityAtSpecificity,
         args: {task: multiclass, num_classes: 3, min_specificity: 0.5}}
      - {library: torchmetrics, api: sensitivity_at_specificity,
         args: {task: multiclass, num_classes: 3, min_specificity: 0.5}}
      - {library: torchmetrics, api: MulticlassSensitivityAtSpecificity,
         args: {num_classes: 3, min_specificity: 0.5}}
      - {library: torchmetrics, api: multiclass_sensitivity_at_specificity,
         args: {num_classes: 3, min_specificity: 0.5}}

  # No negative may pass.
  - id: sensitivity_at_specificity/multilabel
    title: Keras pools the labels, where torchmetrics reports each
    tags: [curves]
    metric: sensitivity_at_specificity
    <<: *three-labels
    conventions: {minimum: 0.8}
    expected: [1/2, 1, 1/2]
    calls:
      - {library: torchmetrics, api: SensitivityAtSpecificity,
         args: {task: multilabel, num_labels: 3, min_specificity: 0.8}}
      - {library: torchmetrics, api: MultilabelSensitivityAtSpecificity,
         args: {num_labels: 3, min_specificity: 0.8}}
      - {library: torchmetrics, api: multilabel_sensitivity_at_specificity,
         args: {num_labels: 3, min_specificity: 0.8}}
      - {library: torchmetrics, api: BinarySensitivityAtSpecificity, args: {min_specificity: 0.8}}
      - {library: torchmetrics, api: binary_sensitivity_at_specificity,
         args: {min_specificity: 0.8}}

  # One positive must pass, behind 0, 0 and 1 negatives.
  - id: specificity_at_sensitivity/multiclass
    title: Each class has an operating point of its own
    tags: [curves]
    metric: specificity_at_sensitivity
    <<: *three-classes
    conventions: {minimum: 0.5}
    expected: [1, 1, 3/4]
    calls:
      - {library: torchmetrics, api: SpecificityAtSensitivity,
         args: {task: multiclass, num_classes: 3, min_sensitivity: 0.5}}
      - {library: torchmetrics, api: specificity_at_sensitivity,
         args: {task: multiclass, num_classes: 3, min_sensitivity: 0.5}}
      - {library: torchmetrics, api: MulticlassSpecificityAtSensitivity,
         args: {num_classes: 3, min_sensitivity: 0.5}}
      - {library: torchmetrics, api: multiclass_specificity_at_sensitivity,
         args: {num_classes: 3, min_sensitivity: 0.5}}

  # Both positives must pass, behind 1, 0 and 2 negatives.
  - id: specificity_at_sensitivity/multilabel
    title: Keras pools the labels, where torchmetrics reports each
    tags: [curves]
    metric: specificity_at_sensitivity
    <<: *three-labels
    conventions: {minimum: 0.8}
    expected: [1/2, 1, 0]
    calls:
      - {library: torchmetrics, api: SpecificityAtSensitivity,
         args: {task: multilabel, num_labels: 3, min_sensitivity: 0.8}}
      - {library: torchmetrics, api: MultilabelSpecificityAtSensitivity,
         args: {num_labels: 3, min_sensitivity: 0.8}}
      - {library: torchmetrics, api: multilabel_specificity_at_sensitivity,
         args: {num_labels: 3, min_sensitivity: 0.8}}
      - {library: torchmetrics, api: BinarySpecificityAtSensitivity, args: {min_sensitivity: 0.8}}
      - {library: torchmetrics, api: binary_specificity_at_sensitivity,
         args: {min_sensitivity: 0.8}}

  # One positive must pass, in 1, 1 and 2 rows.
  - id: precision_at_recall/multiclass
    title: Each class has an operating point of its own
    tags: [curves]
    metric: precision_at_recall
    <<: *three-classes
    conventions: {minimum: 0.5}
    expected: [1, 1, 1/2]
    calls:
      - {library: torchmetrics, api: PrecisionAtFixedRecall,
         args: {task: multiclass, num_classes: 3, min_recall: 0.5}}
      - {library: torchmetrics, api: precision_at_fixed_recall,
         args: {task: multiclass, num_classes: 3, min_recall: 0.5}}
      - {library: torchmetrics, api: MulticlassPrecisionAtFixedRecall,
         args: {num_classes: 3, min_recall: 0.5}}
      - {library: torchmetrics, api: multiclass_precision_at_fixed_recall,
         args: {num_classes: 3, min_recall: 0.5}}

  # Both positives must pass, in 3, 2 and 4 rows.
  - id: precision_at_recall/multilabel
    title: Keras pools the labels, where torchmetrics reports each
    tags: [curves]
    metric: precision_at_recall
    <<: *three-labels
    conventions: {minimum: 0.8}
    expected: [2/3, 1, 1/2]
    calls:
      - {library: torchmetrics, api: PrecisionAtFixedRecall,
         args: {task: multilabel, num_labels: 3, min_recall: 0.8}}
      - {library: torchmetrics, api: MultilabelPrecisionAtFixedRecall,
         args: {num_labels: 3, min_recall: 0.8}}
      - {library: torchmetrics, api: multilabel_precision_at_fixed_recall,
         args: {num_labels: 3, min_recall: 0.8}}
      - {library: torchmetrics, api: BinaryPrecisionAtFixedRecall, args: {min_recall: 0.8}}
      - {library: torchmetrics, api: binary_precision_at_fixed_recall, args: {min_recall: 0.8}}

  # The last positives have the precisions 2/4, 2/5 and 1/2.
  - id: recall_at_precision/multiclass
    title: Each class has an operating point of its own
    tags: [curves]
    metric: recall_at_precision
    <<: *three-classes
    conventions: {minimum: 0.5}
    expected: [1, 1/2, 1]
    calls:
      - {library: torchmetrics, api: RecallAtFixedPrecision,
         args: {task: multiclass, num_classes: 3, min_precision: 0.5}}
      - {library: torchmetrics, api: recall_at_fixed_precision,
         args: {task: multiclass, num_classes: 3, min_precision: 0.5}}
      - {library: torchmetrics, api: MulticlassRecallAtFixedPrecision,
         args: {num_classes: 3, min_precision: 0.5}}
      - {library: torchmetrics, api: multiclass_recall_at_fixed_precision,
         args: {num_classes: 3, min_precision: 0.5}}

  # The second positives have the precisions 2/3, 1 and 2/4.
  - id: recall_at_precision/multilabel
    title: Keras pools the labels, where torchmetrics reports each
    tags: [curves]
    metric: recall_at_precision
    <<: *three-labels
    conventions: {minimum: 0.8}
    expected: [1/2, 1, 1/2]
    calls:
      - {library: torchmetrics, api: RecallAtFixedPrecision,
         args: {task: multilabel, num_labels: 3, min_precision: 0.8}}
      - {library: torchmetrics, api: MultilabelRecallAtFixedPrecision,
         args: {num_labels: 3, min_precision: 0.8}}
      - {library: torchmetrics, api: multilabel_recall_at_fixed_precision,
         args: {num_labels: 3, min_precision: 0.8}}
      - {library: torchmetrics, api: BinaryRecallAtFixedPrecision, args: {min_precision: 0.8}}
      - {library: torchmetrics, api: binary_recall_at_fixed_precision, args: {min_precision: 0.8}}
