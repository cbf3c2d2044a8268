# How a prediction becomes a class: one minimal case for each convention and value.
cases:
  # 0.5 is not above 0.5, so one of the two positives is found.
  - id: recall/score-on-threshold
    title: A score of exactly 0.5 is negative under `>`
    tags: [decision]
    metric: recall
    <<: &on-threshold {y_true: [1, 0, 1], y_pred: [0.5, 0.2, 0.9]}
    expected: 1/2

  - {id: recall/score-on-threshold-inclusive, title: Under `>=` the same score is positive,
     tags: [decision], metric: recall, <<: *on-threshold,
     conventions: {comparison: at_least}, expected: 1}

  - {id: confusion_matrix/score-on-threshold, title: MindSpore's matrix uses `>=` where Keras uses `>`,
     tags: [decision], metric: confusion_matrix, <<: *on-threshold, expected: [[1, 0], [1, 1]]}

  - id: recall/lower-threshold
    title: A threshold of 0.3 finds the positive scored 0.4
    tags: [decision]
    metric: recall
    <<: &graded {y_true: [1, 1, 1, 0], y_pred: [0.2, 0.4, 0.8, 0.1]}
    conventions: {threshold: 0.3}
    expected: 2/3

  - {id: recall/several-thresholds, title: A list of thresholds gives a list of values,
     tags: [decision], metric: recall, <<: *graded,
     conventions: {threshold: [0.3, 0.6]}, expected: [2/3, 1/3]}

  - id: recall/float64-just-above
    title: Keras rounds float64 scores to float32, onto the threshold
    tags: [decision, dtype]
    metric: recall
    y_true: [1, 0]
    y_pred: [0.600000001, 0.1]
    dtype: float64
    conventions: {threshold: 0.6}
    expected: 1

  - id: recall/float32-on-threshold
    title: A float32 0.6 equals a threshold of 0.6, though as a float64 it is larger
    tags: [decision, dtype]
    metric: recall
    y_true: [1, 1]
    y_pred: [0.6, 0.7]
    conventions: {threshold: 0.6}
    expected: 1/2

  # Thresholded, the predictions are 1, 1, 0, 0: all right.
  - id: accuracy/probabilities
    title: Probabilities are truncated by evaluate, and compared for equality by Keras's Accuracy
    tags: [decision]
    metric: accuracy
    y_true: [1, 1, 0, 0]
    y_pred: [0.9, 0.8, 0.2, 0.1]
    expected: 1
    calls:
      - {library: tensorflow, api: Accuracy, expected: 0}
      - {library: tensorflow, api: BinaryAccuracy, expected: 1}

  - id: accuracy/sigmoid-column
    title: MindSpore takes the argmax of an (N,1) sigmoid output, which is always class 0
    tags: [decision, shape]
    metric: accuracy
    y_true: [1, 1, 1, 0]
    y_pred: [[0.9], [0.8], [0.7], [0.1]]
    expected: 1

  # The first two rows are right, and so are the two that class 0 happens to hit.
  - id: accuracy/sigmoid-column-by-luck
    title: Always predicting class 0 can give the right number for the wrong reason
    tags: [decision, shape]
    metric: accuracy
    y_true: [1, 0, 1, 0]
    y_pred: [[0.9], [0.2], [0.3], [0.8]]
    expected: 1/2

  # TP 2, FP 0, FN 0.
  - id: f1/one-column-of-scores
    title: Without a threshold, Keras's F1Score calls every nonzero score in one column positive
    tags: [decision, shape]
    metric: f1
    y_true: [[1], [1], [0], [0]]
    y_pred: [[0.9], [0.8], [0.2], [0.1]]
    expected: 1

  # Column 1 is 0.4, 0.2, 0.9: the first and last are above 0.3.
  - id: accuracy/two-binary-columns
    title: In a binary task with two columns, the threshold applies to the second
    tags: [decision, shape]
    metric: accuracy
    task: binary
    y_true: [1, 0, 1]
    y_pred: [[0.6, 0.4], [0.8, 0.2], [0.1, 0.9]]
    conventions: {threshold: 0.3}
    expected: 1

  # The tie goes to class 0, which is wrong; the second row is right.
  - id: accuracy/argmax-tie
    title: The first of two equal scores wins
    tags: [decision, ties]
    metric: accuracy
    <<: &tie {y_true: [[0, 1, 0], [1, 0, 0]], y_pred: [[0.4, 0.4, 0.2], [0.6, 0.3, 0.1]]}
    expected: 1/2

  - {id: accuracy/argmax-tie-last, title: Letting the last win makes both rows right,
     tags: [decision, ties], metric: accuracy, <<: *tie, conventions: {ties: last}, expected: 1}

  # TP 1, FP 1, FN 1.
  - {id: f1/argmax-tie, title: Keras's F1Score predicts every class that ties for the maximum,
     tags: [decision, ties, defect], metric: f1, <<: *tie, conventions: {average: micro}, expected: 1/2}

  # The top two are {0, 1}, {2, 1} and {1, 2}; the first two rows hold their true class.
  - id: top_k_accuracy/top-2
    title: The true class is among the two highest scores in two rows of three
    tags: [top-k]
    metric: top_k_accuracy
    <<: &ranked {y_true: [1, 2, 0], y_pred: [[0.5, 0.3, 0.2], [0.1, 0.2, 0.7], [0.2, 0.45, 0.35]]}
    conventions: {top_k: 2}
    expected: 2/3

  - {id: precision/top-2, title: Top-k precision makes k predictions for each row,
     tags: [top-k], metric: precision, <<: *ranked,
     conventions: {top_k: 2, average: micro}, expected: 2/6}

  - id: top_k_accuracy/top-1
    title: With k = 1 it is plain accuracy
    tags: [top-k]
    metric: top_k_accuracy
    <<: *ranked
    conventions: {top_k: 1}
    expected: 1/3
    calls: [{library: mindspore, api: Top1CategoricalAccuracy, expected: 1/3}]

  - id: top_k_accuracy/k-beyond-classes
    title: A k above the number of classes always hits, but MindSpore raises
    tags: [top-k]
    metric: top_k_accuracy
    <<: *ranked
    conventions: {top_k: 5}
    expected: 1

  # The true class ranks fifth in the first row and sixth in the second.
  - id: top_k_accuracy/default-k
    title: k defaults to 5 in Keras, and to 2 in scikit-learn
    tags: [top-k]
    metric: top_k_accuracy
    y_true: [4, 5]
    y_pred: [[0.3, 0.25, 0.2, 0.15, 0.07, 0.03], [0.3, 0.25, 0.2, 0.15, 0.07, 0.03]]
    expected: 1/2
    calls:
      - {library: mindspore, api: Top5CategoricalAccuracy, expected: 1/2}
      - {library: scikit-learn, api: top_k_accuracy_score, args: {labels: [0, 1, 2, 3, 4, 5]}, expected: 0}

  - id: top_k_accuracy/one-hot-truth
    title: One-hot truth needs another class in Keras, and scikit-learn refuses it
    tags: [top-k, shape]
    metric: top_k_accuracy
    y_true: [[0, 1, 0], [0, 0, 1], [1, 0, 0]]
    y_pred: [[0.5, 0.3, 0.2], [0.1, 0.2, 0.7], [0.2, 0.45, 0.35]]
    conventions: {top_k: 2}
    expected: 2/3

  # Ties go to the first columns, so classes 0 and 1 hit: three rows of four.
  - id: top_k_accuracy/constant-scores
    title: Constant scores are perfect in Keras, favour the last classes in scikit-learn, and are unspecified in MindSpore
    tags: [top-k, ties]
    metric: top_k_accuracy
    y_true: [0, 0, 1, 2]
    y_pred: [[0.3, 0.3, 0.3], [0.3, 0.3, 0.3], [0.3, 0.3, 0.3], [0.3, 0.3, 0.3]]
    conventions: {top_k: 2}
    expected: 3/4

  - id: top_k_accuracy/float64
    title: Keras 3 refuses float64 scores, and Keras 2 rounds them into a tie
    tags: [top-k, dtype]
    metric: top_k_accuracy
    y_true: [0, 1, 2]
    y_pred: [[0.4, 0.400000001, 0.1], [0.1, 0.8, 0.1], [0.1, 0.1, 0.8]]
    dtype: float64
    conventions: {top_k: 1}
    expected: 2/3

  # Each score is the highest of its own row, so both positives are found.
  - id: recall/top-k-of-a-vector
    title: Keras takes an (N,) batch for one row, and keeps only its k highest scores
    tags: [top-k, shape]
    metric: recall
    y_true: [1, 0, 1]
    y_pred: [0.9, 0.8, 0.7]
    conventions: {top_k: 1}
    expected: 1

  # Both positive logits are above 0.
  - id: recall/logits
    title: Keras cuts logits at 0.5 instead of 0, and TensorFlow 1 refuses them
    tags: [logits]
    metric: recall
    y_true: [0, 1, 1, 0]
    y_pred: [0.2, 0.3, 2.0, -1.0]
    expected: 1

  - id: accuracy/multiclass-logits
    title: An argmax needs no softmax
    tags: [logits]
    metric: accuracy
    <<: &logit-rows {y_true: [[1, 0, 0], [0, 0, 1]], y_pred: [[3.0, 1.0, -1.0], [2.0, 1.9, 1.8]]}
    expected: 1/2

  # The softmax is 0.87, 0.12, 0.02 and 0.37, 0.33, 0.30: one prediction, which is right.
  - {id: precision/softmax-threshold, title: A threshold on multiclass logits is on their softmax,
     tags: [logits], metric: precision, <<: *logit-rows,
     conventions: {average: micro, threshold: 0.5}, expected: 1}

  # The logits above 0 are (1, 0) and (1, 1), against a truth of (1, 0) and (0, 1).
  - id: precision/multilabel-logits
    title: Multilabel logits get a sigmoid each
    tags: [logits, multilabel]
    metric: precision
    task: multilabel
    y_true: [[1, 0], [0, 1]]
    y_pred: [[0.3, -2.0], [0.2, 1.5]]
    conventions: {average: micro}
    expected: 2/3

  # Thresholded, only the fourth row is wrong.
  - id: accuracy/class-beside-string
    title: The class Accuracy tests probabilities for equality with the labels, and gives 0
    source: https://github.com/keras-team/keras/issues/18796
    tags: [decision, public-report]
    metric: accuracy
    y_true: [0, 1, 1, 0, 1]
    y_pred: [0.2, 0.9, 0.7, 0.6, 0.8]
    expected: 4/5
    calls: [{library: tensorflow, api: Accuracy, expected: 0}]

  # All four positives have a logit above 0.
  - id: recall/small-positive-logits
    title: Keras misses the positives whose logits lie between 0 and 0.5
    source: https://github.com/tensorflow/tensorflow/issues/37103
    tags: [logits, public-report]
    metric: recall
    y_true: [0, 0, 1, 1, 1, 1]
    y_pred: [-2.0, -0.4, 0.2, 0.4, 1.5, 3.0]
    expected: 1

  # Only the second row, a negative above 0, is wrong.
  - id: accuracy/logit-threshold-zero
    title: A threshold of 0 suits logits, but Keras 3.0 to 3.4 refuse it
    source: https://github.com/keras-team/keras/pull/20101
    tags: [logits, defect, public-report]
    metric: accuracy
    y_true: [0, 0, 1, 1, 1]
    y_pred: [-1.2, 0.3, 0.1, 0.45, 2.0]
    expected: 4/5
    calls:
      - {library: tensorflow, api: BinaryAccuracy, args: {threshold: 0.0}}
      - {library: torchmetrics, api: BinaryAccuracy, args: {threshold: 0.0}, expected: 3/5}

  # Both positives are above 0.
  - id: recall/logits-in-batches
    title: torchmetrics takes a batch of small logits for probabilities, and the next for logits
    tags: [logits, batches]
    metric: recall
    y_true: [0, 1, 1, 0]
    y_pred: [0.2, 0.3, 2.0, -1.0]
    batch_size: 2
    expected: 1

  - id: recall/logits-that-look-like-probabilities
    title: torchmetrics applies no sigmoid while all logits happen to lie in [0, 1]
    tags: [logits]
    metric: recall
    prediction: logits
    y_true: [1, 1]
    y_pred: [0.3, 0.9]
    expected: 1
    calls: [{library: torchmetrics, api: binary_recall, expected: 1/2}]

  # The first row hits with its second choice, and the third misses: 2 of 3 predictions are right.
  - {id: precision/top-2-hit, title: In torchmetrics a hit among the top k replaces the one prediction,
     tags: [top-k], metric: precision, <<: *ranked,
     conventions: {decision: top_k_hit, top_k: 2, average: micro}, expected: 2/3}

  # The logits above the rest are 0 and 2, in the true columns.
  - id: f1/maximum-of-zero
    title: Keras's F1Score predicts nothing for a row whose highest score is 0
    tags: [decision, logits, defect]
    metric: f1
    y_true: [[1, 0], [0, 1]]
    y_pred: [[0.0, -1.0], [-1.0, 2.0]]
    conventions: {average: micro}
    expected: 1

  - id: recall/float64-metric
    title: With dtype="float64", Keras 3 still compares in float32
    tags: [decision, dtype, defect]
    metric: recall
    y_true: [1, 0]
    y_pred: [0.600000001, 0.1]
    dtype: float64
    conventions: {threshold: 0.6}
    expected: 1
    calls: [{library: tensorflow, api: Recall, args: {thresholds: 0.6, dtype: float64}}]

  - id: accuracy/float64-just-above-half
    title: BinaryAccuracy rounds float64 scores to float32 in Keras 2, and keeps them in Keras 3
    tags: [decision, dtype]
    metric: accuracy
    y_true: [1, 0]
    y_pred: [0.500000001, 0.1]
    dtype: float64
    expected: 1

  - id: accuracy/float64-just-above-threshold
    title: Keras 3's BinaryAccuracy compares float64 scores with a float32 threshold
    tags: [decision, dtype]
    metric: accuracy
    y_true: [1, 0]
    y_pred: [0.600000001, 0.1]
    dtype: float64
    conventions: {threshold: 0.6}
    expected: 1
