# Intersection over union, and Dice, on rows of labels.
cases:
  # Class 1 has TP 2, FP 1 and FN 1.
  - id: iou/binary
    title: Keras averages the background in, where the others report the positive class
    tags: [overlap]
    metric: iou
    <<: &binary
      y_true: [0, 0, 1, 1, 1]
      y_pred: [0, 1, 1, 1, 0]
    expected: 2/4

  - {id: dice/binary, title: Dice on labels is the F1 score, tags: [overlap], metric: dice,
     <<: *binary, expected: 4/6}

  # The classes have 1/3, 2/3 and 1/2, from TP 1, 2, 1 and unions of 3, 3, 2; the supports are 2.
  - id: iou/three-classes
    title: Mean IoU gives each class an equal share
    tags: [overlap]
    metric: iou
    <<: &three
      y_true: [0, 0, 1, 1, 2, 2]
      y_pred: [0, 1, 1, 1, 2, 0]
    expected: 1/2

  # TP is 2 in all, and each of the two misses is one FP and one FN.
  - id: iou/three-classes-micro
    title: The micro average of IoU is not the accuracy, since a miss enlarges two unions
    tags: [overlap]
    metric: iou
    y_true: [0, 0, 1, 2]
    y_pred: [0, 0, 0, 1]
    conventions: {average: micro}
    expected: 2/6
    calls:
      - {library: torchmetrics, api: MulticlassJaccardIndex, args: {num_classes: 3, average: micro}}
      - {library: torchmetrics, api: multiclass_jaccard_index, args: {num_classes: 3}}
      - {library: torchmetrics, api: jaccard_index, args: {task: multiclass, num_classes: 3}}

  - {id: iou/per-class, title: Keras gives one class's IoU at a time, tags: [overlap], metric: iou,
     <<: *three, conventions: {average: none}, expected: [1/3, 2/3, 1/2]}

  - id: iou/without-background
    title: A background that is left out of the mean still counts against the other classes
    tags: [overlap]
    metric: iou
    <<: *three
    conventions: {class_set: [1, 2]}
    expected: 7/12
    calls:
      - {library: tensorflow, api: IoU, args: {num_classes: 3, target_class_ids: [1, 2]},
         expected: 7/12}

  # Without the first two rows, class 0 has 0/1, class 1 has 2/2 and class 2 has 1/2.
  - id: iou/ignored-background
    title: Keras drops the rows of an ignored class, but keeps the class in the mean
    tags: [overlap]
    metric: iou
    <<: *three
    conventions: {ignore_class: 0}
    expected: 3/4

  # Dice is 2/4, 4/5 and 2/3.
  - {id: dice/three-classes, title: MindSpore multiplies the class numbers, tags: [overlap],
     metric: dice, <<: *three, expected: 59/90}

  # The classes have 1/2, 2/3 and 0/0.
  - id: iou/absent-class
    title: The libraries leave a class that never occurs out of the mean
    tags: [overlap]
    metric: iou
    <<: &absent
      y_true: [0, 0, 1, 1]
      y_pred: [0, 1, 1, 1]
      classes: 3
    expected: 7/18

  - {id: iou/absent-class-left-out, title: A zero_division of NaN gives the usual mean IoU,
     tags: [overlap], metric: iou, <<: *absent, conventions: {zero_division: nan}, expected: 7/12}

  - id: iou/only-absent-targets
    title: Keras reports 0 where none of the chosen classes occurs
    tags: [overlap]
    metric: iou
    y_true: [0, 1]
    y_pred: [0, 1]
    classes: 4
    conventions: {class_set: [2, 3], zero_division: nan}
    expected: .nan
    calls:
      - {library: tensorflow, api: IoU, args: {num_classes: 4, target_class_ids: [2, 3]},
         expected: 0}

  # Every score is on the right side of 0.5. Truncated, all are class 0, which then has 3/6.
  - id: iou/probabilities-truncated
    title: Keras's MeanIoU truncates probabilities to class 0
    source: https://github.com/tensorflow/tensorflow/issues/39173
    tags: [overlap]
    metric: iou
    y_true: [0, 0, 1, 1, 1, 0]
    y_pred: [0.1, 0.3, 0.9, 0.8, 0.7, 0.2]
    conventions: {average: macro}
    expected: 1
    calls:
      - {library: tensorflow, api: MeanIoU, args: {num_classes: 2}, expected: 1/4}
      - {library: tensorflow, api: BinaryIoU, expected: 1}

  # Only 0.9 is above 0.5, so class 1 has TP 1 and FN 1.
  - id: iou/score-on-the-threshold
    title: BinaryIoU, unlike Keras's other metrics, counts a score on the threshold as positive
    tags: [overlap]
    metric: iou
    y_true: [1, 1, 0]
    y_pred: [0.5, 0.9, 0.1]
    expected: 1/2
    calls:
      - {library: tensorflow, api: BinaryIoU, args: {target_class_ids: [1]}, expected: 1}
      - {library: torchmetrics, api: BinaryJaccardIndex, expected: 1/2}
      - {library: torchmetrics, api: binary_jaccard_index, expected: 1/2}

  # Class 0 has 0.5 / (0.5 + 1.5 + 0.75) = 2/11, and class 1 has 3 / (3 + 1.5 + 0.75) = 4/7.
  - id: iou/fractional-weights
    title: Keras 3 counts in integers, and so truncates the weights
    source: https://github.com/keras-team/keras/pull/20584
    tags: [overlap, weights]
    metric: iou
    <<: *binary
    sample_weight: [0.5, 1.5, 0.5, 2.5, 0.75]
    conventions: {average: macro}
    expected: 29/77

  - id: iou/tiny-weights
    title: Keras 3 adds 1e-7 to each union, which halves a perfect score on weights as small
    tags: [overlap, weights]
    metric: iou
    y_true: [0, 1]
    y_pred: [0, 1]
    sample_weight: [1.0e-7, 1.0e-7]
    conventions: {average: macro}
    expected: 1
    calls:
      - {library: tensorflow, api: MeanIoU, args: {num_classes: 2, dtype: float32}}

  # Class 0 has 1/1 and class 1 has 1/2.
  - id: iou/prediction-beyond-num-classes
    title: A prediction of an unknown class is a miss, but Keras 3 leaves its row out
    tags: [overlap]
    metric: iou
    y_true: [0, 1, 1]
    y_pred: [0, 1, 2]
    conventions: {class_set: [0, 1]}
    expected: 3/4
    calls:
      - {library: tensorflow, api: MeanIoU, args: {num_classes: 2}}

  # The argmax is 0, 1, 1, so the classes have 1/1, 1/2 and 0/1.
  - id: iou/one-hot-truth
    title: MeanIoU takes each cell of one-hot rows for a label, where OneHotMeanIoU takes the argmax
    tags: [overlap]
    metric: iou
    y_true: [[1, 0, 0], [0, 1, 0], [0, 0, 1]]
    y_pred: [[0.7, 0.2, 0.1], [0.1, 0.6, 0.3], [0.2, 0.5, 0.3]]
    expected: 1/2
    calls:
      - {library: tensorflow, api: MeanIoU, args: {num_classes: 3}, expected: 1/3}
      - {library: tensorflow, api: OneHotMeanIoU, args: {num_classes: 3}, expected: 1/2}
      - {library: tensorflow, api: OneHotIoU, args: {num_classes: 3, target_class_ids: [1, 2]},
         expected: 1/4}

  # The columns have 2/2, 0/1 and 0/1, on supports of 2, 1 and 0. Both rows have 1/2.
  - id: iou/multilabel
    title: Each label of a matrix has its own IoU
    tags: [overlap]
    metric: iou
    <<: &multilabel
      y_true: [[1, 1, 0], [1, 0, 0]]
      y_pred: [[1, 0, 0], [1, 0, 1]]
    conventions: {average: weighted}
    expected: 2/3
    calls:
      - {library: torchmetrics, api: MultilabelJaccardIndex, args: {num_labels: 3}, expected: 1/3}
      - {library: torchmetrics, api: multilabel_jaccard_index,
         args: {num_labels: 3, average: weighted}, expected: 2/3}

  - {id: iou/multilabel-by-row, title: The Jaccard index of label sets is averaged over the rows,
     tags: [overlap], metric: iou, <<: *multilabel, conventions: {average: samples}, expected: 1/2}

  - id: iou/critical-success-index
    title: torchmetrics' CriticalSuccessIndex counts a score on the threshold, unlike its JaccardIndex
    tags: [overlap]
    metric: iou
    y_true: [1, 1, 0]
    y_pred: [0.5, 0.9, 0.2]
    expected: 1/2
    calls:
      - {library: torchmetrics, api: BinaryJaccardIndex, expected: 1/2}
      - {library: torchmetrics, api: CriticalSuccessIndex, args: {threshold: 0.5}, expected: 1}
      - {library: torchmetrics, api: critical_success_index, args: {threshold: 0.5}, expected: 1}
