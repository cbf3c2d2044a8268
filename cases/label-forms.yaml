# One input for each task, through every metric on labels. Each case also calls the forms of
# torchmetrics that its task has, and the wrappers are called once.
cases:
  # Binary. TP 2, FN 1, FP 3, TN 4.

  # (TP + TN) / rows.
  - id: accuracy/binary-forms
    title: Accuracy on two classes is the same in every form
    tags: [forms]
    metric: accuracy
    <<: &binary
      y_true: [1, 1, 1, 0, 0, 0, 0, 0, 0, 0]
      y_pred: [1, 1, 0, 1, 1, 1, 0, 0, 0, 0]
    expected: 6/10
    calls:
      - {library: torchmetrics, api: Accuracy, args: {task: binary}}
      - {library: torchmetrics, api: accuracy, args: {task: binary}}
      - {library: torchmetrics, api: BinaryAccuracy}
      - {library: torchmetrics, api: binary_accuracy}

  # TP / (TP + FP).
  - id: precision/binary-forms
    title: Two of five predicted positives are true
    tags: [forms]
    metric: precision
    <<: *binary
    expected: 2/5
    calls:
      - {library: torchmetrics, api: Precision, args: {task: binary}}
      - {library: torchmetrics, api: precision, args: {task: binary}}
      - {library: torchmetrics, api: BinaryPrecision}
      - {library: torchmetrics, api: binary_precision}

  # TP / (TP + FN).
  - id: recall/binary-forms
    title: Two of three positives are found
    tags: [forms]
    metric: recall
    <<: *binary
    expected: 2/3
    calls:
      - {library: torchmetrics, api: Recall, args: {task: binary}}
      - {library: torchmetrics, api: recall, args: {task: binary}}
      - {library: torchmetrics, api: BinaryRecall}
      - {library: torchmetrics, api: binary_recall}

  # 4 / (4 + 1 + 3).
  - id: f1/binary-forms
    title: F1 ignores the true negatives
    tags: [forms]
    metric: f1
    <<: *binary
    expected: 4/8
    calls:
      - {library: torchmetrics, api: F1Score, args: {task: binary}}
      - {library: torchmetrics, api: f1_score, args: {task: binary}}
      - {library: torchmetrics, api: BinaryF1Score}
      - {library: torchmetrics, api: binary_f1_score}

  # 10 / (10 + 4 + 3).
  - id: fbeta/binary-forms
    title: F2 lies nearer to recall than to precision
    tags: [forms]
    metric: fbeta
    <<: *binary
    conventions: {beta: 2}
    expected: 10/17
    calls:
      - {library: torchmetrics, api: FBetaScore, args: {task: binary, beta: 2.0}}
      - {library: torchmetrics, api: fbeta_score, args: {task: binary, beta: 2.0}}
      - {library: torchmetrics, api: BinaryFBetaScore, args: {beta: 2.0}}
      - {library: torchmetrics, api: binary_fbeta_score, args: {beta: 2.0}}

  # TN / (TN + FP).
  - id: specificity/binary-forms
    title: Specificity is the recall of class 0
    tags: [forms]
    metric: specificity
    <<: *binary
    expected: 4/7
    calls:
      - {library: torchmetrics, api: Specificity, args: {task: binary}}
      - {library: torchmetrics, api: specificity, args: {task: binary}}
      - {library: torchmetrics, api: BinarySpecificity}
      - {library: torchmetrics, api: binary_specificity}

  # TN / (TN + FN).
  - id: npv/binary-forms
    title: The negative predictive value is the precision of class 0
    tags: [forms]
    metric: npv
    <<: *binary
    expected: 4/5
    calls:
      - {library: torchmetrics, api: NegativePredictiveValue, args: {task: binary}}
      - {library: torchmetrics, api: negative_predictive_value, args: {task: binary}}
      - {library: torchmetrics, api: BinaryNegativePredictiveValue}
      - {library: torchmetrics, api: binary_negative_predictive_value}

  # (FN + FP) / rows.
  - id: hamming_loss/binary-forms
    title: On single labels the Hamming loss is 1 - accuracy
    tags: [forms]
    metric: hamming_loss
    <<: *binary
    expected: 4/10
    calls:
      - {library: torchmetrics, api: HammingDistance, args: {task: binary}}
      - {library: torchmetrics, api: hamming_distance, args: {task: binary}}
      - {library: torchmetrics, api: BinaryHammingDistance}
      - {library: torchmetrics, api: binary_hamming_distance}

  - id: true_positives/binary-forms
    title: StatScores gives the four counts at once
    tags: [forms]
    metric: true_positives
    <<: *binary
    expected: 2
    calls:
      - {library: torchmetrics, api: StatScores, args: {task: binary}}
      - {library: torchmetrics, api: stat_scores, args: {task: binary}}
      - {library: torchmetrics, api: BinaryStatScores}
      - {library: torchmetrics, api: binary_stat_scores}

  - id: confusion_matrix/binary-forms
    title: The true negatives come first
    tags: [forms]
    metric: confusion_matrix
    <<: *binary
    expected: [[4, 3], [1, 2]]
    calls:
      - {library: torchmetrics, api: ConfusionMatrix, args: {task: binary}}
      - {library: torchmetrics, api: confusion_matrix, args: {task: binary}}
      - {library: torchmetrics, api: BinaryConfusionMatrix}
      - {library: torchmetrics, api: binary_confusion_matrix}

  # (2 * 4 - 3 * 1) / sqrt(5 * 3 * 7 * 5).
  - id: mcc/binary-forms
    title: The Matthews correlation uses all four counts
    tags: [forms]
    metric: mcc
    <<: *binary
    expected: 0.2182
    calls:
      - {library: torchmetrics, api: MatthewsCorrCoef, args: {task: binary}}
      - {library: torchmetrics, api: matthews_corrcoef, args: {task: binary}}
      - {library: torchmetrics, api: BinaryMatthewsCorrCoef}
      - {library: torchmetrics, api: binary_matthews_corrcoef}

  # Chance agrees in (3 * 5 + 7 * 5) / 100 = 1/2 of the rows: (6/10 - 1/2) / (1 - 1/2).
  - id: cohen_kappa/binary-forms
    title: Kappa is the agreement beyond chance
    tags: [forms]
    metric: cohen_kappa
    <<: *binary
    expected: 1/5
    calls:
      - {library: torchmetrics, api: CohenKappa, args: {task: binary}}
      - {library: torchmetrics, api: cohen_kappa, args: {task: binary}}
      - {library: torchmetrics, api: BinaryCohenKappa}
      - {library: torchmetrics, api: binary_cohen_kappa}

  # Multiclass. The matrix is [[3, 1, 0], [0, 1, 1], [0, 0, 1]].
  # TP 3, 1, 1; FP 0, 1, 1; FN 1, 1, 0; TN 3, 4, 5.

  # The diagonal over the rows.
  - id: accuracy/multiclass-forms
    title: The classes of torchmetrics give accuracy only with the micro average
    tags: [forms]
    metric: accuracy
    <<: &multiclass
      y_true: [0, 0, 0, 0, 1, 1, 2]
      y_pred: [0, 0, 0, 1, 1, 2, 2]
    expected: 5/7
    calls:
      - {library: torchmetrics, api: MulticlassAccuracy, args: {num_classes: 3, average: micro}}
      - {library: torchmetrics, api: multiclass_accuracy, args: {num_classes: 3, average: micro}}

  # The diagonal over the rows.
  - id: accuracy/multiclass-exact-match
    title: With one label for each row, an exact match is accuracy
    tags: [forms]
    metric: accuracy
    <<: *multiclass
    expected: 5/7
    calls:
      - {library: torchmetrics, api: ExactMatch, args: {task: multiclass, num_classes: 3}}
      - {library: torchmetrics, api: exact_match, args: {task: multiclass, num_classes: 3}}
      - {library: torchmetrics, api: MulticlassExactMatch, args: {num_classes: 3}}
      - {library: torchmetrics, api: multiclass_exact_match, args: {num_classes: 3}}

  # The mean of 1, 1/2 and 1/2.
  - id: precision/multiclass-forms
    title: The class averages precision over the classes by default
    tags: [forms]
    metric: precision
    <<: *multiclass
    expected: 2/3
    calls:
      - {library: torchmetrics, api: MulticlassPrecision, args: {num_classes: 3}}
      - {library: torchmetrics, api: multiclass_precision, args: {num_classes: 3}}

  # The mean of 3/4, 1/2 and 1.
  - id: recall/multiclass-forms
    title: The class averages recall over the classes by default
    tags: [forms]
    metric: recall
    <<: *multiclass
    expected: 3/4
    calls:
      - {library: torchmetrics, api: MulticlassRecall, args: {num_classes: 3}}
      - {library: torchmetrics, api: multiclass_recall, args: {num_classes: 3}}

  # The mean of 6/7, 1/2 and 2/3.
  - id: f1/multiclass-forms
    title: The class averages F1 over the classes by default
    tags: [forms]
    metric: f1
    <<: *multiclass
    expected: 85/126
    calls:
      - {library: torchmetrics, api: MulticlassF1Score, args: {num_classes: 3}}
      - {library: torchmetrics, api: multiclass_f1_score, args: {num_classes: 3}}

  # The mean of 15/19, 5/10 and 5/6.
  - id: fbeta/multiclass-forms
    title: The class averages F2 over the classes by default
    tags: [forms]
    metric: fbeta
    <<: *multiclass
    conventions: {beta: 2}
    expected: 121/171
    calls:
      - {library: torchmetrics, api: MulticlassFBetaScore, args: {num_classes: 3, beta: 2.0}}
      - {library: torchmetrics, api: multiclass_fbeta_score, args: {num_classes: 3, beta: 2.0}}

  # The mean of 1, 4/5 and 5/6.
  - id: specificity/multiclass-forms
    title: Each class is set against the rest
    tags: [forms]
    metric: specificity
    <<: *multiclass
    expected: 79/90
    calls:
      - {library: torchmetrics, api: MulticlassSpecificity, args: {num_classes: 3}}
      - {library: torchmetrics, api: multiclass_specificity, args: {num_classes: 3}}

  # The mean of 3/4, 4/5 and 1.
  - id: npv/multiclass-forms
    title: Each class has its own negatives
    tags: [forms]
    metric: npv
    <<: *multiclass
    expected: 17/20
    calls:
      - {library: torchmetrics, api: MulticlassNegativePredictiveValue, args: {num_classes: 3}}
      - {library: torchmetrics, api: multiclass_negative_predictive_value, args: {num_classes: 3}}

  # The rows off the diagonal.
  - id: hamming_loss/multiclass-forms
    title: The classes of torchmetrics give the Hamming loss only with the micro average
    tags: [forms]
    metric: hamming_loss
    <<: *multiclass
    expected: 2/7
    calls:
      - {library: torchmetrics, api: MulticlassHammingDistance, args: {num_classes: 3, average: micro}}
      - {library: torchmetrics, api: multiclass_hamming_distance, args: {num_classes: 3, average: micro}}

  # The mean of 0, 1 and 1.
  - id: false_positives/multiclass-forms
    title: A macro average of counts need not be whole
    tags: [forms]
    metric: false_positives
    <<: *multiclass
    expected: 2/3
    calls:
      - {library: torchmetrics, api: MulticlassStatScores, args: {num_classes: 3}}
      - {library: torchmetrics, api: multiclass_stat_scores, args: {num_classes: 3}}

  - id: confusion_matrix/multiclass-forms
    title: Rows are the truth in torchmetrics too
    tags: [forms]
    metric: confusion_matrix
    <<: *multiclass
    expected: [[3, 1, 0], [0, 1, 1], [0, 0, 1]]
    calls:
      - {library: torchmetrics, api: MulticlassConfusionMatrix, args: {num_classes: 3}}
      - {library: torchmetrics, api: multiclass_confusion_matrix, args: {num_classes: 3}}

  # (5 * 7 - 18) / sqrt((49 - 21) (49 - 17)), from the totals (4, 2, 1) and (3, 2, 2).
  - id: mcc/multiclass-forms
    title: The multiclass correlation is no average of binary ones
    tags: [forms]
    metric: mcc
    <<: *multiclass
    expected: 0.5679
    calls:
      - {library: torchmetrics, api: MulticlassMatthewsCorrCoef, args: {num_classes: 3}}
      - {library: torchmetrics, api: multiclass_matthews_corrcoef, args: {num_classes: 3}}

  # (5 * 7 - 18) / (49 - 18), with 18 = 4 * 3 + 2 * 2 + 1 * 2.
  - id: cohen_kappa/multiclass-forms
    title: Plain kappa treats all confusions alike
    tags: [forms]
    metric: cohen_kappa
    <<: *multiclass
    expected: 17/31
    calls:
      - {library: torchmetrics, api: MulticlassCohenKappa, args: {num_classes: 3}}
      - {library: torchmetrics, api: multiclass_cohen_kappa, args: {num_classes: 3}}

  # Multilabel. Column 0 has TP 2, FN 1, FP 0, TN 2. Column 1 has TP 2, FN 0, FP 2, TN 1.

  # (TP + TN) / cells.
  - id: accuracy/multilabel-forms
    title: Multilabel accuracy in torchmetrics counts cells
    tags: [forms]
    metric: accuracy
    <<: &multilabel
      y_true: [[1, 1], [1, 0], [1, 0], [0, 1], [0, 0]]
      y_pred: [[1, 1], [1, 1], [0, 0], [0, 1], [0, 1]]
    conventions: {unit: cell}
    expected: 7/10
    calls:
      - {library: torchmetrics, api: MultilabelAccuracy, args: {num_labels: 2}}
      - {library: torchmetrics, api: multilabel_accuracy, args: {num_labels: 2}}

  # The first and the fourth row.
  - id: accuracy/multilabel-exact-match
    title: Subset accuracy is called ExactMatch in torchmetrics
    tags: [forms]
    metric: accuracy
    <<: *multilabel
    expected: 2/5
    calls:
      - {library: torchmetrics, api: MultilabelExactMatch, args: {num_labels: 2}}
      - {library: torchmetrics, api: multilabel_exact_match, args: {num_labels: 2}}

  # The mean of 1 and 1/2.
  - id: precision/multilabel-forms
    title: Each column has its own precision
    tags: [forms]
    metric: precision
    <<: *multilabel
    expected: 3/4
    calls:
      - {library: torchmetrics, api: MultilabelPrecision, args: {num_labels: 2}}
      - {library: torchmetrics, api: multilabel_precision, args: {num_labels: 2}}

  # The mean of 2/3 and 1.
  - id: recall/multilabel-forms
    title: Each column has its own recall
    tags: [forms]
    metric: recall
    <<: *multilabel
    expected: 5/6
    calls:
      - {library: torchmetrics, api: MultilabelRecall, args: {num_labels: 2}}
      - {library: torchmetrics, api: multilabel_recall, args: {num_labels: 2}}

  # The mean of 4/5 and 2/3.
  - id: f1/multilabel-forms
    title: Each column has its own F1
    tags: [forms]
    metric: f1
    <<: *multilabel
    expected: 11/15
    calls:
      - {library: torchmetrics, api: MultilabelF1Score, args: {num_labels: 2}}
      - {library: torchmetrics, api: multilabel_f1_score, args: {num_labels: 2}}

  # The mean of 10/14 and 10/12.
  - id: fbeta/multilabel-forms
    title: Each column has its own F2
    tags: [forms]
    metric: fbeta
    <<: *multilabel
    conventions: {beta: 2}
    expected: 65/84
    calls:
      - {library: torchmetrics, api: MultilabelFBetaScore, args: {num_labels: 2, beta: 2.0}}
      - {library: torchmetrics, api: multilabel_fbeta_score, args: {num_labels: 2, beta: 2.0}}

  # The mean of 1 and 1/3.
  - id: specificity/multilabel-forms
    title: MindSpore pools the columns, where torchmetrics averages their specificities
    tags: [forms]
    metric: specificity
    <<: *multilabel
    expected: 2/3
    calls:
      - {library: torchmetrics, api: MultilabelSpecificity, args: {num_labels: 2}}
      - {library: torchmetrics, api: multilabel_specificity, args: {num_labels: 2}}

  # The mean of 2/3 and 1.
  - id: npv/multilabel-forms
    title: MindSpore pools the columns, where torchmetrics averages their predictive values
    tags: [forms]
    metric: npv
    <<: *multilabel
    expected: 5/6
    calls:
      - {library: torchmetrics, api: MultilabelNegativePredictiveValue, args: {num_labels: 2}}
      - {library: torchmetrics, api: multilabel_negative_predictive_value, args: {num_labels: 2}}

  # (FN + FP) / cells.
  - id: hamming_loss/multilabel-forms
    title: The multilabel Hamming loss counts cells
    tags: [forms]
    metric: hamming_loss
    <<: *multilabel
    expected: 3/10
    calls:
      - {library: torchmetrics, api: MultilabelHammingDistance, args: {num_labels: 2}}
      - {library: torchmetrics, api: multilabel_hamming_distance, args: {num_labels: 2}}

  # The mean of 2 and 1.
  - id: true_negatives/multilabel-forms
    title: Keras sums the columns, where torchmetrics averages them
    tags: [forms]
    metric: true_negatives
    <<: *multilabel
    expected: 3/2
    calls:
      - {library: torchmetrics, api: MultilabelStatScores, args: {num_labels: 2}}
      - {library: torchmetrics, api: multilabel_stat_scores, args: {num_labels: 2}}

  - id: confusion_matrix/multilabel-forms
    title: Each column has its own 2x2 matrix
    tags: [forms]
    metric: confusion_matrix
    <<: *multilabel
    expected: [[[2, 0], [1, 2]], [[1, 2], [0, 2]]]
    calls:
      - {library: torchmetrics, api: MultilabelConfusionMatrix, args: {num_labels: 2}}
      - {library: torchmetrics, api: multilabel_confusion_matrix, args: {num_labels: 2}}

  # Pooled: (4 * 3 - 2 * 1) / sqrt(6 * 5 * 5 * 4).
  - id: mcc/multilabel-forms
    title: torchmetrics and MindSpore pool the cells, where evaluate gives a value for each column
    tags: [forms]
    metric: mcc
    <<: *multilabel
    expected: 0.4082
    calls:
      - {library: torchmetrics, api: MultilabelMatthewsCorrCoef, args: {num_labels: 2}}
      - {library: torchmetrics, api: multilabel_matthews_corrcoef, args: {num_labels: 2}}
