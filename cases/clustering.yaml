# One clustering against another.
cases:
  # The true clusters join 6 of the 15 pairs of rows, the predicted ones 3, and both 2.
  - id: rand_index/six-rows
    title: Of 15 pairs 2 are joined by both and 8 parted by both
    tags: &tags [clustering]
    metric: rand_index
    <<: &six {y_true: [0, 0, 0, 1, 1, 1], y_pred: [0, 0, 1, 1, 2, 2]}
    expected: 2/3
    calls:
      - {library: torchmetrics, api: RandScore, expected: 2/3}
      - {library: torchmetrics, api: rand_score, expected: 2/3}
  # (2 - 6 x 3 / 15) / ((6 + 3) / 2 - 6 x 3 / 15)
  - id: adjusted_rand_index/six-rows
    title: Chance is taken out of the pairs that both join
    tags: *tags
    metric: adjusted_rand_index
    <<: *six
    expected: 8/33
    calls:
      - {library: torchmetrics, api: AdjustedRandScore, expected: 8/33}
      - {library: torchmetrics, api: adjusted_rand_score, expected: 8/33}
  # 2 / sqrt(6 x 3)
  - id: fowlkes_mallows/six-rows
    title: It counts pairs of rows and is not MindSpore's rate of that name
    tags: *tags
    metric: fowlkes_mallows
    <<: *six
    expected: 0.471405
    calls:
      - {library: torchmetrics, api: FowlkesMallowsIndex, expected: 0.471405}
      - {library: torchmetrics, api: fowlkes_mallows_index, expected: 0.471405}
  # Two predicted clusters of three tell the class: 2/3 x ln 2
  - id: mutual_information/six-rows
    title: Information is measured in nats
    tags: *tags
    metric: mutual_information
    <<: *six
    expected: 0.462098
    calls:
      - {library: torchmetrics, api: MutualInfoScore, expected: 0.462098}
      - {library: torchmetrics, api: mutual_info_score, expected: 0.462098}
  # 2/3 x ln 2 / ((ln 2 + ln 3) / 2)
  - id: normalised_mutual_information/six-rows
    title: Both libraries divide by the mean of the entropies
    tags: *tags
    metric: normalised_mutual_information
    <<: *six
    expected: 0.515804
    calls:
      - {library: torchmetrics, api: NormalizedMutualInfoScore, expected: 0.515804}
      - {library: torchmetrics, api: normalized_mutual_info_score, expected: 0.515804}
  # By chance a predicted cluster is pure 2 times in 5: (2/3 - 2/5) ln 2 / (ln 6 / 2 - 2/5 ln 2)
  - id: adjusted_mutual_information/six-rows
    title: Chance is taken out of the information
    tags: *tags
    metric: adjusted_mutual_information
    <<: *six
    expected: 0.298792
    calls:
      - {library: torchmetrics, api: AdjustedMutualInfoScore, expected: 0.298792}
      - {library: torchmetrics, api: adjusted_mutual_info_score, expected: 0.298792}
  - id: homogeneity/six-rows
    title: Two of three predicted clusters are pure
    tags: *tags
    metric: homogeneity
    <<: *six
    expected: 2/3
    calls:
      - {library: torchmetrics, api: HomogeneityScore, expected: 2/3}
      - {library: torchmetrics, api: homogeneity_score, expected: 2/3}
  # 2/3 x ln 2 / ln 3
  - id: completeness/six-rows
    title: Each true cluster is split over two predicted ones
    tags: *tags
    metric: completeness
    <<: *six
    expected: 0.420620
    calls:
      - {library: torchmetrics, api: CompletenessScore, expected: 0.420620}
      - {library: torchmetrics, api: completeness_score, expected: 0.420620}
  - id: v_measure/six-rows
    title: With a beta of 1 it is the normalised mutual information
    tags: *tags
    metric: v_measure
    <<: *six
    expected: 0.515804
    calls:
      - {library: torchmetrics, api: VMeasureScore, expected: 0.515804}
      - {library: torchmetrics, api: v_measure_score, expected: 0.515804}

  # 2/3 x ln 2, over sqrt(ln 2 x ln 3), ln 2 or ln 3.
  - {id: normalised_mutual_information/geometric, title: Many papers divide by the geometric mean,
     tags: *tags, metric: normalised_mutual_information, <<: *six,
     conventions: {normaliser: geometric}, expected: 0.529541}
  - {id: normalised_mutual_information/min, title: The lesser entropy gives the highest value,
     tags: *tags, metric: normalised_mutual_information, <<: *six, conventions: {normaliser: min},
     expected: 2/3}
  - {id: normalised_mutual_information/max, title: The greater entropy gives the lowest value,
     tags: *tags, metric: normalised_mutual_information, <<: *six, conventions: {normaliser: max},
     expected: 0.420620}
  # 3 x 2/3 x ln 2 / (ln 2 + 2 ln 3)
  - {id: v_measure/beta-2, title: A beta of 2 favours completeness, tags: *tags, metric: v_measure,
     <<: *six, conventions: {beta: 2}, expected: 0.479625}

  - {id: v_measure/independent, title: torchmetrics gives the best score to clusterings that share nothing,
     tags: *tags, metric: v_measure, y_true: [0, 0, 1, 1], y_pred: [0, 1, 0, 1], expected: 0}
  - {id: normalised_mutual_information/one-cluster, tags: *tags,
     title: One cluster on both sides is 1 in scikit-learn and 0 in torchmetrics,
     metric: normalised_mutual_information, y_true: [0, 0], y_pred: [1, 1], expected: 1}
  - {id: adjusted_mutual_information/a-cluster-for-each-row, tags: *tags,
     title: With every row alone it is 0/0 and rounding decides the value,
     metric: adjusted_mutual_information, y_true: [0, 1, 2], y_pred: [2, 0, 1], expected: 1}
  - {id: adjusted_rand_index/names-and-numbers, title: Labels only group the rows and may be of any kind,
     tags: *tags, metric: adjusted_rand_index, y_true: [cat, cat, dog], y_pred: [7, 7, -1],
     expected: 1}

  # The centres are 1 and 11, and each point is 1 from its own: (4 x 25 / 1) / (4 / 2), and 2 / 10.
  - id: calinski_harabasz/two-pairs
    title: y_true holds the points and y_pred their clusters
    tags: *tags
    metric: calinski_harabasz
    <<: &pairs {y_true: [[0.0], [2.0], [10.0], [12.0]], y_pred: [0, 0, 1, 1]}
    expected: 50
    calls:
      - {library: torchmetrics, api: CalinskiHarabaszScore, expected: 50}
      - {library: torchmetrics, api: calinski_harabasz_score, expected: 50}
  - id: davies_bouldin/two-pairs
    title: Two spreads of 1 against a gap of 10
    tags: *tags
    metric: davies_bouldin
    <<: *pairs
    expected: 1/5
    calls:
      - {library: torchmetrics, api: DaviesBouldinScore, expected: 1/5}
      - {library: torchmetrics, api: davies_bouldin_score, expected: 1/5}
  - {id: calinski_harabasz/equal-points, tags: *tags, metric: calinski_harabasz,
     title: Without any spread the libraries mean to give 1 but a rounded centre leaves some,
     y_true: [[0.1], [0.1], [0.1], [1.0]], y_pred: [0, 0, 0, 1], expected: 1}
  # (1 + 0) / 10
  - {id: davies_bouldin/far-from-zero, title: Distances far from 0 lose digits in both libraries,
     tags: *tags, metric: davies_bouldin, y_true: [[1000.1], [1002.1], [1011.1]],
     y_pred: [0, 0, 1], expected: 1/10}
