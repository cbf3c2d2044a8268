# Intersection over union, and Dice, on stacks of images.
cases:
  # In the first image the classes have IoU 0/0 and 4/4, and in the second 2/3 and 1/2.
  # Pooled, they have 2/3 and 5/6.
  - id: iou/masks-pooled
    title: Keras and evaluate pool the pixels, where torchmetrics' MeanIoU goes by image
    tags: [masks]
    metric: iou
    <<: &two-images
      y_true: [[[1, 1], [1, 1]], [[1, 1], [0, 0]]]
      y_pred: [[[1, 1], [1, 1]], [[1, 0], [0, 0]]]
    conventions: {average: macro}
    expected: 3/4

  # (1 + 7/12) / 2
  - {id: iou/masks-mean-of-images, title: Each image counts alike whatever its classes,
     tags: [masks], metric: iou, <<: *two-images, conventions: {average: macro, images: mean},
     expected: 19/24}
  # (1 + 2/3 + 1/2) / 3
  - {id: iou/masks-mean-of-pairs, title: An image with more classes counts more, tags: [masks],
     metric: iou, <<: *two-images, conventions: {average: macro, images: mean_of_pairs},
     expected: 13/18}
  - {id: iou/masks-foreground, title: Binary masks are judged by their foreground, tags: [masks],
     metric: iou, <<: *two-images, expected: 5/6}

  - id: iou/masks-each
    title: torchmetrics reports -1 for a class that an image lacks
    tags: [masks]
    metric: iou
    <<: *two-images
    conventions: {average: none, images: each}
    expected: [[.nan, 1], [2/3, 1/2]]
    calls:
      - {library: torchmetrics, api: mean_iou, expected: [[-1, 1], [2/3, 1/2]],
         args: {num_classes: 2, per_class: true, input_format: index}}

  # TP is 4 + 3 * 1, and FN is 3 * 1.
  - {id: iou/masks-weighted, title: Each pixel has its image's weight, tags: [masks, weights],
     metric: iou, <<: *two-images, sample_weight: [1, 3], expected: 7/10}

  - id: iou/label-map
    title: evaluate raises on any label_map
    tags: [masks]
    metric: iou
    <<: *two-images
    expected: 5/6
    calls:
      - {library: evaluate, api: mean_iou, expected: {raises: TypeError},
         args: {num_labels: 2, ignore_index: 255, label_map: {2: 1}}}

  # The foreground has Dice 8/8 and 2/3, and pooled 10/11. The background has 0/0 and 4/5.
  - {id: dice/masks-pooled, title: Pooled Dice follows the largest objects, tags: [masks],
     metric: dice, <<: *two-images, expected: 10/11}
  - {id: dice/masks-mean-of-images, title: MindSpore averages the images only if each is a batch,
     tags: [masks], metric: dice, <<: *two-images, batch_size: 1, conventions: {images: mean},
     expected: 5/6}

  # (1 + (4/5 + 2/3) / 2) / 2
  - id: dice/masks-with-background
    title: DiceScore averages the background in by default
    tags: [masks]
    metric: dice
    <<: *two-images
    conventions: {average: macro, images: mean}
    expected: 13/15
    calls:
      - {library: torchmetrics, api: DiceScore, args: {num_classes: 2, input_format: index},
         expected: 13/15}
      - {library: torchmetrics, api: dice_score, args: {num_classes: 2, input_format: index},
         expected: [1, 11/15]}

  - id: dice/perfect-batch-of-two
    title: MindSpore divides a batch's score by its size
    tags: [masks]
    metric: dice
    y_true: &perfect [[[1, 0]], [[0, 1]]]
    y_pred: *perfect
    expected: 1

  - id: dice/boolean-masks
    title: MindSpore's sums of booleans stop at 1
    tags: [masks]
    metric: dice
    y_true: [[[1, 1], [0, 0]]]
    y_pred: [[[1, 0], [1, 0]]]
    dtype: bool
    expected: 2/4

  - id: dice/uint8-masks
    title: MindSpore's sums of uint8 wrap around at 256 pixels
    tags: [masks]
    metric: dice
    y_true: &full
      - [&row [1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1],
         *row, *row, *row, *row, *row, *row, *row, *row, *row, *row, *row, *row, *row, *row, *row]
    y_pred: *full
    dtype: uint8
    expected: 1

  - id: dice/empty-masks
    title: Two empty masks have no Dice, which MindSpore reports as 0
    tags: [masks]
    metric: dice
    <<: &empty
      y_true: [[[0, 0], [0, 0]]]
      y_pred: [[[0, 0], [0, 0]]]
    expected: .nan

  - {id: dice/empty-masks-are-right, title: An empty prediction of an empty mask may count as 1,
     tags: [masks], metric: dice, <<: *empty, conventions: {zero_division: 1}, expected: 1}

  # Above 0.5, TP is 1, FP is 1 and FN is 1.
  - id: dice/probability-masks
    title: MindSpore takes no threshold, and gives a soft Dice
    tags: [masks]
    metric: dice
    <<: &probabilities
      y_true: [[[1, 1], [0, 0]]]
      y_pred: [[[0.75, 0.5], [0.75, 0.0]]]
    expected: 2/4

  # 2 * 1.25 / (2 + 1.375)
  - {id: dice/soft, title: Soft Dice multiplies the probabilities, tags: [masks], metric: dice,
     <<: *probabilities, conventions: {dice_form: squared}, expected: 20/27}

  # Above 0, TP is 2 and FP is 1.
  - id: iou/logit-masks
    title: BinaryIoU compares logits with 0.5
    tags: [masks]
    metric: iou
    y_true: [[[1, 1], [0, 0]]]
    y_pred: [[[2.0, 0.25], [1.5, -3.0]]]
    expected: 2/3

  # The argmax is [[0, 1]], so the classes have 1/2, 0/1 and 0/0.
  - id: iou/scores-classes-last
    title: Keras expects the class axis last
    tags: [masks]
    metric: iou
    y_true: [[[0, 0]]]
    y_pred: [[[[0.7, 0.2, 0.1], [0.3, 0.6, 0.1]]]]
    expected: 1/4

  - id: iou/scores-classes-first
    title: torchmetrics expects the class axis second
    tags: [masks]
    metric: iou
    y_true: [[[0, 0]]]
    y_pred: [[[[0.7, 0.3]], [[0.2, 0.6]], [[0.1, 0.1]]]]
    expected: 1/4

  # The labels are [[0, 0], [0, 1]] and [[0, 1], [0, 1]], so the classes have Dice 4/5 and 2/3.
  - id: dice/one-hot-classes-last
    title: torchmetrics takes the rows of channels-last masks for classes, and raises nothing
    tags: [masks]
    metric: dice
    y_true: [[[[1, 0], [1, 0]], [[1, 0], [0, 1]]]]
    y_pred: [[[[1, 0], [0, 1]], [[1, 0], [0, 1]]]]
    conventions: {class_axis: last}
    expected: 11/15

  # Without the void pixel, class 0 has 1/2 and class 1 has 1/2.
  - id: iou/void-pixels
    title: Pixels labelled 255 are left out, whatever is predicted there
    tags: [masks]
    metric: iou
    y_true: [[[0, 0], [1, 255]]]
    y_pred: [[[0, 1], [1, 1]]]
    dtype: uint8
    conventions: {ignore_class: 255, average: macro}
    expected: 1/2

  # The truth becomes [[255, 0], [1, 1]], so class 0 has 1/2, class 1 has 1/2 and class 2 has 0/0.
  - id: iou/reduced-labels
    title: Some data sets count their classes from 1, and keep 0 for void
    tags: [masks]
    metric: iou
    y_true: [[[0, 1], [2, 2]]]
    y_pred: [[[1, 0], [1, 0]]]
    conventions: {ignore_class: 255, true_labels: reduced}
    expected: 1/2

  # Class 1 has 2 * 2 / (3 + 2), and class 2 has 2 * 1 / (1 + 2).
  - id: dice/volume-without-background
    title: Volumes are counted like images
    tags: [masks]
    metric: dice
    y_true: [[[[0, 1], [1, 1]], [[0, 0], [2, 0]]]]
    y_pred: [[[[0, 1], [1, 0]], [[0, 2], [2, 0]]]]
    conventions: {class_set: [1, 2]}
    expected: 11/15
