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
