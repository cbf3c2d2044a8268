# How closely predictions move with the truth: which vectors are compared, ties and constants.
cases:
  # The deviations are (-1, 0, 1) and (-1, 1, 0): a product of 1 over squares of 2.
  - id: pearson/three-rows
    title: On (N,) input the libraries agree
    tags: [regression]
    metric: pearson
    <<: &three {y_true: [1.0, 2.0, 3.0], y_pred: [2.0, 4.0, 3.0]}
    expected: 1/2
  - {id: pearson/columns, title: "Keras correlates within each row, so (N,1) gives NaN",
     tags: [regression], metric: pearson, y_true: [[1.0], [2.0], [3.0]],
     y_pred: [[2.0], [4.0], [3.0]], expected: 1/2}
  - {id: pearson/integers, title: Keras and torchmetrics refuse integers, tags: [regression],
     metric: pearson, y_true: [1, 2, 3], y_pred: [2, 4, 3], expected: 1/2}
  - {id: pearson/constant-prediction, title: A constant has no correlation,
     tags: [regression, zero-division], metric: pearson, <<: *three, y_pred: [2.0, 2.0, 2.0],
     expected: .nan}

  # The first output is as above, and the second is reversed: (1/2 - 1) / 2.
  - id: pearson/two-outputs
    title: Keras compares the outputs of a row, and torchmetrics the rows of an output
    tags: [regression, multioutput]
    metric: pearson
    y_true: [[1.0, 5.0], [2.0, 6.0], [3.0, 7.0]]
    y_pred: [[2.0, 9.0], [4.0, 8.0], [3.0, 7.0]]
    expected: -1/4

  # The deviations are (-3, -1, 1, 3)/2 and (-1, -3, 3, 1)/2: 12/20. Each batch has -1.
  - id: pearson/batches
    title: Keras averages the batches' correlations, which can flip the sign
    tags: [regression, batches]
    metric: pearson
    <<: &swapped {y_true: [1.0, 2.0, 3.0, 4.0], y_pred: [2.0, 1.0, 4.0, 3.0], batch_size: 2}
    expected: 3/5
  - {id: pearson/batches-far-from-zero, title: A running mean in float32 blurs values near a million,
     tags: [regression, batches, precision], metric: pearson, batch_size: 3, dtype: float32,
     y_true: [1000001.0, 1000002.0, 1000003.0, 1000004.0],
     y_pred: [1000002.0, 1000001.0, 1000004.0, 1000003.0], expected: 3/5}

  # The ranks are those of the three rows above.
  - {id: spearman/ranks, title: Only the order counts, tags: [regression], metric: spearman,
     y_true: [1.0, 10.0, 100.0], y_pred: [0.5, 90.0, 0.75], expected: 1/2}
  # Ranks (1.5, 1.5, 3) against (1, 2, 3): 1.5 / sqrt(1.5 * 2).
  - {id: spearman/ties, title: Tied values share the mean of their ranks, tags: [regression, ties],
     metric: spearman, y_true: [1.0, 1.0, 2.0], y_pred: [1.0, 2.0, 3.0],
     expected: 0.8660254037844386}
  - {id: spearman/constant-prediction, title: The epsilon of torchmetrics turns 0/0 into 0,
     tags: [regression, zero-division], metric: spearman, <<: *three, y_pred: [2.0, 2.0, 2.0],
     expected: .nan}

  # 2 (1/3) / (2/3 + 2/3 + 1). Dividing by n - 1 gives 2 (1/2) / (1 + 1 + 1).
  - {id: concordance/biased, title: torchmetrics divides by n - 1 and Keras by n,
     tags: [regression], metric: concordance, <<: *three, expected: 2/7}
  # With equal means and variances it is the correlation.
  - {id: concordance/batches, title: Keras averages the batches' values,
     tags: [regression, batches], metric: concordance, <<: *swapped, expected: 3/5}
  - {id: concordance/constant-prediction, title: torchmetrics gives NaN where the formula gives 0,
     tags: [regression, zero-division], metric: concordance, <<: *three, y_pred: [2.0, 2.0, 2.0],
     expected: 0}
  - id: concordance/functions
    title: The function forms of torchmetrics match its classes, but one returns a list
    tags: [regression]
    metric: concordance
    <<: *three
    conventions: {variance_divisor: n-1}
    expected: 1/3
    calls:
      - {library: torchmetrics, api: concordance_corrcoef, expected: [1/3]}
      - {library: torchmetrics, api: pearson_corrcoef, expected: 1/2}
      - {library: torchmetrics, api: spearman_corrcoef, expected: 1/2}

  # MindSpore's CosineSimilarity is another metric: it compares each row of one matrix with
  # every other. The rows here have cosines of 1 and 3/5.
  - id: cosine_similarity/two-rows
    title: torchmetrics sums the rows where Keras averages them
    tags: [regression]
    metric: cosine_similarity
    <<: &directions {y_true: [[1.0, 0.0], [3.0, 4.0]], y_pred: [[2.0, 0.0], [1.0, 0.0]]}
    expected: 4/5
  - id: cosine_similarity/each-row
    title: Keras gives no value per row
    tags: [regression]
    metric: cosine_similarity
    <<: *directions
    conventions: {over_rows: none}
    expected: [1, 3/5]
    calls:
      - {library: torchmetrics, api: cosine_similarity, args: {reduction: none}, expected: [1, 3/5]}
  - {id: cosine_similarity/one-vector, title: "torchmetrics refuses (N,) input", tags: [regression],
     metric: cosine_similarity, y_true: [3.0, 4.0], y_pred: [4.0, 3.0], expected: 24/25}
  - {id: cosine_similarity/zero-vector, title: A zero vector gives 0 in Keras and NaN in torchmetrics,
     tags: [regression, zero-division], metric: cosine_similarity, y_true: [[0.0, 0.0]],
     y_pred: [[1.0, 0.0]], expected: .nan}

  # The rows of y_true point along the axes, and those of y_pred along (3, 4) and (1, 0).
  - id: pairwise_cosine/two-by-two
    title: MindSpore's CosineSimilarity reads one matrix, and zeroes the diagonal
    tags: [correlation]
    metric: pairwise_cosine
    <<: &vectors {y_true: [[2.0, 0.0], [0.0, 1.0]], y_pred: [[3.0, 4.0], [1.0, 0.0]]}
    expected: [[0.6, 1], [0.8, 0]]
  - {id: pairwise_cosine/within-one-matrix, title: MindSpore's mean counts the zeroed diagonal,
     tags: [correlation], metric: pairwise_cosine, <<: *vectors,
     conventions: {compared: predictions, diagonal: zero, row_summary: mean}, expected: [0.3, 0.3]}
  - {id: pairwise_cosine/summed, title: scikit-learn leaves the sums to its caller,
     tags: [correlation], metric: pairwise_cosine, <<: *vectors, conventions: {row_summary: sum},
     expected: [1.6, 0.8]}
  - {id: pairwise_cosine/two-batches, title: MindSpore keeps only the last batch,
     tags: [correlation], metric: pairwise_cosine, <<: *vectors, batch_size: 1,
     conventions: {compared: predictions}, expected: [[1, 0.6], [0.6, 1]]}
  - {id: pairwise_cosine/zero-vector, title: A row of zeros gives 0 only in scikit-learn,
     tags: [correlation], metric: pairwise_cosine, y_true: [[0.0, 0.0]], y_pred: [[1.0, 0.0]],
     expected: [[0]]}
  - {id: pairwise_cosine/short-vector, title: scikit-learn takes a very short row for one of length 1,
     tags: [correlation], metric: pairwise_cosine, y_true: [[1.0e-6, 0.0]], y_pred: [[1.0, 0.0]],
     dtype: float32, expected: [[1]]}
