# Losses: log loss, perplexity, Brier score, KL divergence and hinge loss.
cases:
  # -(ln 0.8 + ln 0.7 + ln 0.4) / 3
  - id: log_loss/one-score-per-row
    title: Away from 0 and 1, every library's clip is idle
    tags: [losses]
    metric: log_loss
    y_true: [1, 0, 1]
    y_pred: [0.8, 0.3, 0.4]
    expected: 0.49870308

  # -(ln 0.5 + ln 0.25 + ln 0.5) / 3 = 4 ln 2 / 3
  - id: log_loss/three-classes
    title: Rows that sum to 1 give the same loss everywhere
    tags: [losses]
    metric: log_loss
    y_true: [0, 1, 2]
    y_pred: &three [[0.5, 0.25, 0.25], [0.5, 0.25, 0.25], [0.25, 0.25, 0.5]]
    expected: 0.92419624

  # -(ln 1 + ln 0.75 + ln 0.5 + ln 1) / 4
  - id: log_loss/certain-and-right
    title: Probabilities of exactly 0 and 1 in float32 made scikit-learn 1.1 return NaN
    source: https://github.com/scikit-learn/scikit-learn/issues/24315
    tags: [losses, clipping]
    metric: log_loss
    y_true: [1, 0, 1, 0]
    y_pred: [1.0, 0.25, 0.5, 0.0]
    expected: 0.24520731

  - id: log_loss/certain-and-wrong
    title: An infinite loss comes out as whatever each library's clip makes it
    tags: [losses, clipping]
    metric: log_loss
    y_true: [1, 0]
    y_pred: [0.0, 0.5]
    expected: .inf

  # -(ln 1e-15 + ln 0.5) / 2
  - id: log_loss/clip-of-1e-15
    title: The clip of older scikit-learn releases, which 1.5 no longer takes as an argument
    tags: [losses, clipping]
    metric: log_loss
    y_true: [1, 0]
    y_pred: [0.0, 0.5]
    dtype: float64
    conventions: {clip: 1.0e-15}
    expected: 17.61596179

  # float32's epsilon is 2**-23: (23 ln 2 + ln 2) / 2
  - id: log_loss/clip-at-machine-epsilon
    title: scikit-learn's clip follows the dtype, so float32 and float64 scores differ
    tags: [losses, clipping]
    metric: log_loss
    y_true: [0, 1]
    y_pred: [[0.0, 1.0], [0.5, 0.5]]
    conventions: {clip: machine}
    expected: 8.31776617

  # -(ln 1e-7 + ln 0.5) / 2
  - id: log_loss/certain-of-the-positive-class
    title: In float32, Keras's upper clip of 1 - 1e-7 leaves 1.2e-7 for the negative class
    tags: [losses, clipping]
    metric: log_loss
    y_true: [0, 1]
    y_pred: [1.0, 0.5]
    conventions: {clip: 1.0e-7}
    expected: 8.40562142

  # -(ln 0.01 + ln 1) / 2 = ln 10
  - id: log_loss/floor-without-a-ceiling
    title: A coarse floor that leaves a probability of 1 alone must be applied outside the library
    tags: [losses, clipping]
    metric: log_loss
    y_true: [0, 1]
    y_pred: [[0.0, 1.0], [0.0, 1.0]]
    conventions: {clip: 0.01, clip_top: one}
    expected: 2.30258509

  # -(ln 1e-6 + ln 0.5) / 2
  - id: log_loss/small-probability
    title: Keras 2 adds 1e-7 after it has clipped, which shows far above the clip
    tags: [losses, clipping]
    metric: log_loss
    y_true: [1, 0]
    y_pred: [1.0e-6, 0.5]
    expected: 7.25432887

  # -(ln 1e-6 + ln 0.5) / 2
  - id: log_loss/float64-near-one
    title: Keras 2 rounds scores to float32, which keeps two digits of 1 - 0.999999
    tags: [losses, precision]
    metric: log_loss
    y_true: [0, 1]
    y_pred: [0.999999, 0.5]
    dtype: float64
    expected: 7.25432887

  # -(ln 0.2 + ln 0.3) / 2
  - id: log_loss/rows-that-do-not-sum-to-one
    title: Keras divides each row by its sum, and scikit-learn stopped doing so in 1.5
    tags: [losses, versions]
    metric: log_loss
    y_true: [0, 1]
    y_pred: [[0.2, 0.2], [0.1, 0.3]]
    expected: 1.40670536

  # The rows become [0.5, 0.5] and [0.25, 0.75]: -(ln 0.5 + ln 0.75) / 2
  - id: log_loss/renormalised
    title: Keras's number for rows that do not sum to 1, asked of the others
    tags: [losses]
    metric: log_loss
    y_true: [[1, 0], [0, 1]]
    y_pred: [[0.2, 0.2], [0.1, 0.3]]
    conventions: {renormalise: before_clip}
    expected: 0.49041463

  # (ln(1 + exp(-2)) + ln(1 + exp(-1))) / 2
  - id: log_loss/binary-logits
    title: Without from_logits, Keras clips logits into [0, 1] and reports a perfect model
    tags: [losses, logits]
    metric: log_loss
    y_true: [1, 0]
    y_pred: [2.0, -1.0]
    expected: 0.22009485
    calls:
      - {library: tensorflow, api: BinaryCrossentropy, expected: 0}
      - {library: tensorflow, api: BinaryCrossentropy, args: {from_logits: true}}

  # (ln(1 + exp(-3)) + ln(1 + exp(2))) / 2
  - id: log_loss/class-logits
    title: scikit-learn clipped logits as if they were probabilities until 1.7, and now refuses them
    tags: [losses, logits, versions]
    metric: log_loss
    y_true: [0, 1]
    y_pred: [[2.0, -1.0], [3.0, 1.0]]
    expected: 1.08775768

  # -(-0.5 - 2) / 2
  - id: log_loss/log-probabilities
    title: The output of a log-softmax layer, which no metric takes as it is
    tags: [losses, logits]
    metric: log_loss
    y_true: [0, 1]
    y_pred: [[-0.5, -0.9327521], [-0.1454135, -2.0]]
    conventions: {transform: exp}
    expected: 1.25

  # -(ln 0.8 + ln 0.5 + ln 0.6 + ln 0.9) / 4
  - id: log_loss/multilabel
    title: scikit-learn leaves out the labels that are not true, and sums the others
    tags: [losses, multilabel]
    metric: log_loss
    y_true: [[1, 1], [0, 1]]
    y_pred: [[0.8, 0.5], [0.4, 0.9]]
    expected: 0.38311922

  # -(0.75 ln 0.5 + 0.25 ln 0.5 + 0.5 ln 0.2 + 0.5 ln 0.8) / 2
  - id: log_loss/soft-labels
    title: scikit-learn refuses soft labels, but takes them as sample weights
    tags: [losses, soft-labels]
    metric: log_loss
    y_true: [[0.75, 0.25], [0.5, 0.5]]
    y_pred: [[0.5, 0.5], [0.2, 0.8]]
    expected: 0.80471896

  # The targets are 0.9 and 0.1: -(0.9 ln 0.8 + 0.1 ln 0.2 + 0.1 ln 0.3 + 0.9 ln 0.7) / 2
  - id: log_loss/label-smoothing
    title: Only Keras smooths labels
    tags: [losses, soft-labels]
    metric: log_loss
    y_true: [1, 0]
    y_pred: [0.8, 0.3]
    conventions: {label_smoothing: 0.2}
    expected: 0.40158886

  # -(ln 0.5 + ln 0.25) / 2
  - id: log_loss/absent-class
    title: scikit-learn needs `labels` once a class is missing from y_true
    tags: [losses, classes]
    metric: log_loss
    y_true: [0, 1]
    y_pred: [[0.5, 0.25, 0.25], [0.5, 0.25, 0.25]]
    expected: 1.03972077

  # -(ln 0.9 + ln 0.8) / 2
  - id: log_loss/columns-not-in-label-order
    title: scikit-learn sorts `labels`, so listing them in the columns' order does not help
    tags: [losses, classes]
    metric: log_loss
    y_true: [spam, ham]
    y_pred: [[0.9, 0.1], [0.2, 0.8]]
    classes: [spam, ham]
    expected: 0.16425203

  # -(ln 0.8 + ln 0.7) / 2
  - id: log_loss/labels-of-minus-one
    title: Keras puts the label -1 into the formula as it is
    tags: [losses, classes]
    metric: log_loss
    y_true: [1, -1]
    y_pred: [0.8, 0.3]
    expected: 0.28990925

  # -(ln 0.5 + ln 0.25) / 2, over the two rows that count
  - id: log_loss/padding-of-minus-100
    title: Keras 3 gives ignored rows no loss, but still divides by them
    tags: [losses, defect]
    metric: log_loss
    y_true: [0, 1, -100]
    y_pred: *three
    conventions: {ignore_class: -100}
    expected: 1.03972077

  # -(ln 0.25 + ln 0.5) / 2, without the row of class 0
  - id: log_loss/ignored-background
    title: The ignored label may be a class with a column of its own
    tags: [losses, defect]
    metric: log_loss
    y_true: [0, 1, 2]
    y_pred: *three
    conventions: {ignore_class: 0}
    expected: 1.03972077

  # -(ln 0.9 + ln 0.9 + ln 0.1) / 3
  - id: log_loss/uneven-batches
    title: Keras takes each (N,) batch for one sample, so the short last batch counts double
    tags: [losses, batches, defect]
    metric: log_loss
    y_true: [1, 0, 1]
    y_pred: [0.9, 0.1, 0.1]
    batch_size: 2
    expected: 0.83776871

  # -(3 ln 0.8 + ln 0.7) / 4
  - id: log_loss/weighted-vector
    title: Keras raises on one weight for each of (N,) scores
    tags: [losses, weights, defect]
    metric: log_loss
    y_true: [1, 0]
    y_pred: [0.8, 0.3]
    sample_weight: [3, 1]
    expected: 0.25652640

  # -(ln 0.5 + ln 0.25 + ln 0.5)
  - id: log_loss/sum
    title: Only scikit-learn can sum the losses
    tags: [losses, scale]
    metric: log_loss
    y_true: [0, 1, 2]
    y_pred: *three
    conventions: {reduction: sum}
    expected: 2.77258872

  # 1 / sqrt(0.5 * 0.125)
  - id: perplexity/probabilities
    title: MindSpore takes (N,C) probabilities, and torchmetrics only sequences of logits
    tags: [losses]
    metric: perplexity
    y_true: [0, 1]
    y_pred: [[0.5, 0.5], [0.875, 0.125]]
    expected: 4

  - id: perplexity/sequences-of-probabilities
    title: torchmetrics puts probabilities through a softmax, and MindSpore fails on the time axis
    tags: [losses]
    metric: perplexity
    y_true: [[0, 1]]
    y_pred: [[[0.5, 0.5], [0.875, 0.125]]]
    expected: 4

  # sqrt((1 + exp(-3)) * (1 + exp(-3)))
  - id: perplexity/logits
    title: MindSpore takes logits for probabilities, and reports less than the minimum of 1
    tags: [losses, logits]
    metric: perplexity
    y_true: [0, 1]
    y_pred: [[2.0, -1.0], [0.0, 3.0]]
    expected: 1.04978707

  # Equal logits make each of 3 tokens as likely.
  - id: perplexity/padded-sequences
    title: A language model's batch, whose padding is marked -100
    tags: [losses, logits]
    metric: perplexity
    y_true: [[0, 2], [1, -100]]
    y_pred: [[[2.0, 2.0, 2.0], [-1.0, -1.0, -1.0]], [[0.0, 0.0, 0.0], [5.0, 0.0, 0.0]]]
    conventions: {ignore_class: -100}
    expected: 3
    calls:
      - {library: torchmetrics, api: Perplexity, args: {ignore_index: -100}}
      - {library: torchmetrics, api: perplexity, args: {ignore_index: -100}}

  # 1 / 0.8, from the first row alone
  - id: perplexity/padding-of-minus-100
    title: MindSpore looks the padding up before it ignores it
    tags: [losses, defect]
    metric: perplexity
    y_true: [0, -100]
    y_pred: [[0.8, 0.2], [0.5, 0.5]]
    conventions: {ignore_class: -100}
    expected: 1.25

  # 1 / sqrt(0.5 * 0.125), without the row of token 0
  - id: perplexity/padding-token
    title: Padding that is itself a token of the vocabulary
    tags: [losses]
    metric: perplexity
    y_true: [1, 2, 0]
    y_pred: [[0.25, 0.5, 0.25], [0.5, 0.375, 0.125], [0.125, 0.5, 0.375]]
    conventions: {ignore_class: 0}
    expected: 4

  # 1 / sqrt(1e-12 * 1)
  - id: perplexity/below-the-floor
    title: MindSpore raises every probability to at least 1e-10
    tags: [losses, clipping]
    metric: perplexity
    y_true: [0, 1]
    y_pred: [[1.0e-12, 1.0], [0.0, 1.0]]
    dtype: float64
    expected: 1000000

  # One token costs 110, and the other nine nothing: exp(110 / 10)
  - id: perplexity/one-hopeless-token
    title: torchmetrics' softmax underflows on one token, and the perplexity becomes infinite
    tags: [losses, logits, defect]
    metric: perplexity
    y_true: [[1, 0, 0, 0, 0, 0, 0, 0, 0, 0]]
    y_pred: [[&sure [110.0, 0.0], *sure, *sure, *sure, *sure, *sure, *sure, *sure, *sure, *sure]]
    expected: 59874.14171520

  # 1 + exp(40)
  - id: perplexity/beyond-float32
    title: The exponential magnifies the rounding of a large float32 loss
    tags: [losses, logits, precision]
    metric: perplexity
    y_true: [[1]]
    y_pred: [[[40.0, 0.0]]]
    expected: 2.35385266837e+17

  # (0.2^2 + 0.3^2) / 2
  - id: brier/one-score-per-row
    title: The usual binary score is half of Brier's own sum over both classes
    tags: [losses]
    metric: brier
    y_true: [0, 1]
    y_pred: [0.2, 0.7]
    expected: 0.065

  # (3/8 + 7/8 + 3/8) / 3
  - id: brier/three-classes
    title: scikit-learn has had the multiclass score since 1.7
    tags: [losses, versions]
    metric: brier
    y_true: [0, 1, 2]
    y_pred: *three
    expected: 13/24

  # (2 * 0.2^2 + 2 * 0.3^2) / 2
  - id: brier/two-columns
    title: scikit-learn halves the sum for two classes, but not for three
    tags: [losses, scale]
    metric: brier
    y_true: [0, 1]
    y_pred: [[0.8, 0.2], [0.3, 0.7]]
    expected: 0.13

  # 13/24, halved
  - id: brier/halved
    title: Half the sum keeps three classes within [0, 1]
    tags: [losses, scale]
    metric: brier
    y_true: [[1, 0, 0], [0, 1, 0], [0, 0, 1]]
    y_pred: *three
    conventions: {scale: half}
    expected: 13/48

  # (0.1^2 + 0.2^2) / 2
  - id: brier/text-labels
    title: evaluate's default pos_label of 1 matches no text label, so every row is negative
    tags: [losses, classes]
    metric: brier
    y_true: [spam, ham]
    y_pred: [0.9, 0.2]
    conventions: {positive_label: spam}
    expected: 0.025
    calls:
      - {library: evaluate, api: brier_score, expected: 0.425}
      - {library: evaluate, api: brier_score, args: {pos_label: spam}, expected: 0.025}

  # (0.2^2 + 0.3^2) / 2
  - id: brier/labels-one-and-two
    title: scikit-learn takes the greater label for positive, and evaluate the label 1
    tags: [losses, classes]
    metric: brier
    y_true: [1, 2]
    y_pred: [0.2, 0.7]
    classes: [1, 2]
    expected: 0.065

  # (0.2^2 + 0.5^2 + 0.4^2 + 0.1^2) / 4
  - id: brier/multilabel
    title: The mean over the labels, each a binary forecast
    tags: [losses, multilabel]
    metric: brier
    y_true: [[1, 1], [0, 1]]
    y_pred: [[0.8, 0.5], [0.4, 0.9]]
    expected: 0.115

  # (0.25^2 + 0.5^2) / 2
  - id: brier/soft-labels
    title: No Brier function takes soft labels, but a mean squared error does
    tags: [losses, soft-labels]
    metric: brier
    y_true: [0.75, 0.0]
    y_pred: [0.5, 0.5]
    expected: 5/32

  # 0.5 ln(0.5 / 0.25) + 0.5 ln(0.5 / 0.75)
  - id: kl_divergence/two-distributions
    title: torchmetrics takes the true distribution first, unlike in its other metrics
    tags: [losses]
    metric: kl_divergence
    y_true: [[0.5, 0.5]]
    y_pred: [[0.25, 0.75]]
    expected: 0.14384104
    calls:
      - {library: torchmetrics, api: KLDivergence}
      - {library: torchmetrics, api: kl_divergence}

  - id: kl_divergence/impossible-outcome
    title: Keras clips a probability of 0, where torchmetrics gives infinity
    tags: [losses, clipping]
    metric: kl_divergence
    y_true: [[0.5, 0.5]]
    y_pred: [[1.0, 0.0]]
    expected: .inf

  # 0.2 ln 2 + 0.2 ln(2 / 3)
  - id: kl_divergence/rows-that-do-not-sum-to-one
    title: torchmetrics divides each row by its sum, and Keras does not
    tags: [losses]
    metric: kl_divergence
    y_true: [[0.2, 0.2]]
    y_pred: [[0.1, 0.3]]
    expected: 0.05753641

  # y = [0.5, 0.5] and p = [0.25, 0.75]
  - id: kl_divergence/logarithms
    title: torchmetrics takes both distributions as logarithms, and Keras clips them to 1e-7
    tags: [losses, logits]
    metric: kl_divergence
    y_true: [[-0.69314718, -0.69314718]]
    y_pred: [[-1.38629436, -0.28768207]]
    conventions: {truth_scale: logarithms}
    expected: 0.14384104

  # p = [0.5, 0.5]: 0.25 ln 0.5 + 0.75 ln 1.5
  - id: kl_divergence/student-logits
    title: A student's logits against a teacher's probabilities, as in distillation
    tags: [losses, logits]
    metric: kl_divergence
    y_true: [[0.25, 0.75]]
    y_pred: [[-3.0, -3.0]]
    expected: 0.13081204

  # ln(1 / 0.5), and 0
  - id: kl_divergence/each-row
    title: torchmetrics can give one divergence for each row
    tags: [losses]
    metric: kl_divergence
    y_true: [[1.0, 0.0], [0.5, 0.5]]
    y_pred: [[0.5, 0.5], [0.5, 0.5]]
    conventions: {reduction: none}
    expected: [0.69314718, 0]

  # The margins are 2 and 0.5: (0 + 0.5) / 2
  - id: hinge/margins
    title: torchmetrics puts margins through a sigmoid once one lies outside [0, 1]
    tags: [losses, logits]
    metric: hinge
    y_true: [0, 1]
    y_pred: [-2.0, 0.5]
    expected: 0.25
    calls:
      - {library: torchmetrics, api: HingeLoss, args: {task: binary}}
      - {library: torchmetrics, api: binary_hinge_loss}

  - id: hinge/uint8-labels
    title: Both margins are 0.5, but scikit-learn 1.8 gives the negative row the sign 255
    tags: [losses, logits]
    metric: hinge
    y_true: [0, 1]
    y_pred: [-0.5, 0.5]
    dtype: {y_true: uint8}
    expected: 0.5

  # The margins are -0.2 and 0.7: (1.2 + 0.3) / 2
  - id: hinge/scores-within-the-unit-interval
    title: Only on scores within [0, 1] does torchmetrics compute the plain formula
    tags: [losses]
    metric: hinge
    y_true: [0, 1]
    y_pred: [0.2, 0.7]
    expected: 0.75
    calls:
      - {library: torchmetrics, api: BinaryHingeLoss}
      - {library: torchmetrics, api: binary_hinge_loss}
      - {library: torchmetrics, api: hinge_loss, args: {task: binary}}

  # (0.25 + 0.5) / 2
  - id: hinge/only-positive-rows
    title: scikit-learn takes a lone class for the negative one
    tags: [losses, defect]
    metric: hinge
    y_true: [1, 1]
    y_pred: [0.75, 0.5]
    expected: 0.375

  # The margins are -0.25 and 1: (1.25 + 0) / 2
  - id: hinge/column-of-scores
    title: Keras 3 broadcasts a model's (N,1) output against (N,) labels
    tags: [losses, shapes, defect]
    metric: hinge
    y_true: [0, 1]
    y_pred: [[0.25], [1.0]]
    expected: 0.625

  # The margins are 0.25, -0.25 and 0.25: (0.75 + 1.25 + 0.75) / 3
  - id: hinge/three-classes
    title: The margin of a multiclass row is the true class's lead over its best rival
    tags: [losses]
    metric: hinge
    y_true: [0, 1, 2]
    y_pred: *three
    expected: 11/12
    calls:
      - {library: torchmetrics, api: MulticlassHingeLoss, args: {num_classes: 3}}
      - {library: torchmetrics, api: multiclass_hinge_loss, args: {num_classes: 3}}

  # The margin is 0.5 - (-1), which is beyond 1.
  - id: hinge/negative-rivals
    title: Keras counts a rival's score as at least 0
    tags: [losses, logits]
    metric: hinge
    y_true: [[1, 0, 0]]
    y_pred: [[0.5, -1.0, -2.0]]
    expected: 0

  # The margins are 0.8, 0.5, -0.4 and 0.9: (0.2 + 0.5 + 1.4 + 0.1) / 4
  - id: hinge/multilabel
    title: Each label has a margin of its own
    tags: [losses, multilabel]
    metric: hinge
    y_true: [[1, 1], [0, 1]]
    y_pred: [[0.8, 0.5], [0.4, 0.9]]
    expected: 0.55

  # Class 0: (0.5 + 1.5 + 1.25) / 3. Class 1: (1.25 + 0.75 + 1.25) / 3. Class 2: 3 / 3.
  - id: hinge/one-vs-all
    title: torchmetrics' one-vs-all mode gives one loss for each class
    tags: [losses]
    metric: hinge
    y_true: [0, 1, 2]
    y_pred: *three
    conventions: {margin: per_class}
    expected: [13/12, 13/12, 1]

  # The margins of the rows that count are 0.25 and -0.25: (0.75 + 1.25) / 2
  - id: hinge/batch-of-padding
    title: torchmetrics raises on a batch whose rows are all ignored
    tags: [losses, batches, defect]
    metric: hinge
    y_true: [0, 1, -100]
    y_pred: *three
    batch_size: 2
    conventions: {ignore_class: -100}
    expected: 1

  # (1.2^2 + 0.3^2) / 2
  - id: squared_hinge/two-rows
    title: Keras has a class for it, torchmetrics an argument, and scikit-learn nothing
    tags: [losses]
    metric: squared_hinge
    y_true: [0, 1]
    y_pred: [0.2, 0.7]
    expected: 0.765
