# Ranked lists. Each row is a query: y_true holds its items' relevances, and y_pred their scores.
# The discounts of the places 1 to 4 are 1, 0.630930, 0.5 and 0.430677.
cases:
  # By place, the first query has the relevances 1 0 1 1 and the second 0 1 0 0.
  - id: precision_at_k/two-queries
    title: Each query has one hit among its first two items
    tags: &tags [ranking]
    metric: precision_at_k
    <<: &two
      y_true: [[1, 1, 0, 1], [0, 0, 1, 0]]
      y_pred: [[0.9, 0.2, 0.7, 0.4], [0.1, 0.8, 0.6, 0.3]]
    conventions: {top_k: 2}
    expected: 1/2
  - {id: precision_at_k/short-lists, title: Four hits are divided by 2 x 10 though there are 8 items,
     tags: *tags, metric: precision_at_k, <<: *two, expected: 1/5}
  - {id: precision_at_k/divided-by-the-list, title: adaptive_k divides by the items that there are,
     tags: *tags, metric: precision_at_k, <<: *two, conventions: {divisor: listed}, expected: 1/2}
  - {id: precision_at_k/whole-list, title: Without a cut the order does not matter, tags: *tags,
     metric: precision_at_k, <<: *two, conventions: {top_k: all}, expected: 1/2}
  # (1/3 + 1/1) / 2, against (1 + 1) / (3 + 1)
  - {id: recall_at_k/two-queries, title: Keras pools the queries where torchmetrics averages them,
     tags: *tags, metric: recall_at_k, <<: *two, conventions: {top_k: 2}, expected: 2/3}
  - {id: recall_at_k/pooled, title: A query with more relevant items may weigh more, tags: *tags,
     metric: recall_at_k, <<: *two, conventions: {top_k: 2, over_queries: pooled}, expected: 1/2}
  # (1/2 + 1/1) / 2
  - {id: recall_at_k/reachable, title: Some recommenders divide by the hits that fit into k places,
     tags: *tags, metric: recall_at_k, <<: *two, conventions: {top_k: 2, divisor: reachable},
     expected: 3/4}
  # (3 x 1/3 + 0.5 x 1) / 3.5
  - {id: recall_at_k/weighted-queries, title: torchmetrics takes no weights, tags: *tags,
     metric: recall_at_k, <<: *two, sample_weight: [3, 0.5], conventions: {top_k: 2},
     expected: 3/7}
  - {id: recall_at_k/batches, title: Queries that come in batches are kept apart, tags: *tags,
     metric: recall_at_k, <<: *two, batch_size: 1, conventions: {top_k: 2}, expected: 2/3}
  - {id: hit_rate/first-place, title: One query of two has a hit in first place, tags: *tags,
     metric: hit_rate, <<: *two, conventions: {top_k: 1}, expected: 1/2}
  - {id: reciprocal_rank/two-queries, title: The first hits are at the places 1 and 2, tags: *tags,
     metric: reciprocal_rank, <<: *two, expected: 3/4}
  - {id: reciprocal_rank/cut, title: A hit beyond k counts as 0, tags: *tags,
     metric: reciprocal_rank, <<: *two, conventions: {top_k: 1}, expected: 1/2}
  - {id: reciprocal_rank/median, title: The median of two values is the lower, tags: *tags,
     metric: reciprocal_rank, <<: *two, conventions: {over_queries: median}, expected: 1/2}
  - {id: reciprocal_rank/best-query, title: The best query may stand for all, tags: *tags,
     metric: reciprocal_rank, <<: *two, conventions: {over_queries: max}, expected: 1}
  # ((1/1 + 2/3 + 3/4) / 3 + 1/2) / 2
  - {id: mean_average_precision/two-queries, title: On whole lists every divisor is the same,
     tags: *tags, metric: mean_average_precision, <<: *two, expected: 47/72}
  # The sums of precisions are 1 and 1/2. They are divided by 3 and 1, by 2 and 1, or by 1 and 1.
  - {id: mean_average_precision/at-k, title: torchmetrics divides by the hits and not by the relevant items,
     tags: *tags, metric: mean_average_precision, <<: *two, conventions: {top_k: 2}, expected: 5/12}
  - {id: mean_average_precision/at-k-reachable, title: A third MAP@k divides by the hits that fit,
     tags: *tags, metric: mean_average_precision, <<: *two,
     conventions: {top_k: 2, divisor: reachable}, expected: 1/2}
  - {id: mean_average_precision/at-k-found, title: Divided by the hits a missed item costs nothing,
     tags: *tags, metric: mean_average_precision, <<: *two,
     conventions: {top_k: 2, divisor: found}, expected: 3/4}
  # (1.930677 / 2.130930 + 0.630930) / 2
  - {id: ndcg/two-queries, title: Without ties or grades the libraries agree, tags: *tags,
     metric: ndcg, <<: *two, expected: 0.76848}
  - {id: ndcg/worst-query, title: Only torchmetrics can report the worst query, tags: *tags,
     metric: ndcg, <<: *two, conventions: {over_queries: min}, expected: 0.63093}
  - {id: label_ranking_average_precision/two-rows, title: Without ties it is the mean average precision,
     tags: *tags, metric: label_ranking_average_precision, <<: *two, expected: 47/72}
  # 2 of 3 pairs and 1 of 3 are in the wrong order.
  - {id: ranking_loss/two-rows, title: Half of the pairs are in the wrong order, tags: *tags,
     metric: ranking_loss, <<: *two, expected: 1/2}
  - {id: coverage_error/two-rows, title: The last true labels are at the places 4 and 2, tags: *tags,
     metric: coverage_error, <<: *two, expected: 3}
  # (1 x 4 + 3 x 2) / 4
  - {id: coverage_error/weighted-rows, title: Whole weights become repeated rows for torchmetrics,
     tags: *tags, metric: coverage_error, <<: *two, sample_weight: [1, 3], expected: 5/2}

  # Run together, the relevances by place are 1 0 0 1 1 0 1 0.
  - id: precision_at_k/function-on-a-matrix
    title: A retrieval function takes a matrix for one long query
    tags: *tags
    metric: precision_at_k
    <<: *two
    conventions: {top_k: 3}
    expected: 1/2
    calls:
      - {library: torchmetrics, api: retrieval_precision, args: {top_k: 3}, expected: 1/3}
  - {id: recall_at_k/one-long-query, title: The first 4 of all 8 items hold 2 of the 4 relevant ones,
     tags: *tags, metric: recall_at_k, <<: *two, conventions: {top_k: 4, queries: flattened},
     expected: 1/2,
     calls: [{library: torchmetrics, api: retrieval_recall, args: {top_k: 4}, expected: 1/2}]}

  # By place, the relevances are 0 1 0 1.
  - {id: hit_rate/function, title: The function serves one query, tags: *tags, metric: hit_rate,
     <<: &one {y_true: [[0, 1, 1, 0]], y_pred: [[0.5, 0.7, 0.2, 0.9]]},
     conventions: {top_k: 2}, expected: 1,
     calls: [{library: torchmetrics, api: retrieval_hit_rate, args: {top_k: 2}, expected: 1}]}
  - {id: reciprocal_rank/function, title: The first hit is in second place, tags: *tags,
     metric: reciprocal_rank, <<: *one, expected: 1/2,
     calls: [{library: torchmetrics, api: retrieval_reciprocal_rank, expected: 1/2}]}
  - {id: mean_average_precision/function, title: Both hits have the precision 1/2, tags: *tags,
     metric: mean_average_precision, <<: *one, expected: 1/2,
     calls: [{library: torchmetrics, api: retrieval_average_precision, expected: 1/2}]}
  # (0.630930 + 0.430677) / 1.630930
  - {id: ndcg/function, title: The hits are at the places 2 and 4, tags: *tags, metric: ndcg,
     <<: *one, expected: 0.65092,
     calls: [{library: torchmetrics, api: retrieval_normalized_dcg, expected: 0.65092}]}
  - {id: label_ranking_average_precision/function, title: The function agrees with the class,
     tags: *tags, metric: label_ranking_average_precision, <<: *one, expected: 1/2,
     calls: [{library: torchmetrics, api: multilabel_ranking_average_precision,
              args: {num_labels: 4}, expected: 1/2}]}
  - {id: ranking_loss/function, title: Three of four pairs are in the wrong order, tags: *tags,
     metric: ranking_loss, <<: *one, expected: 3/4,
     calls: [{library: torchmetrics, api: multilabel_ranking_loss, args: {num_labels: 4},
              expected: 3/4}]}
  - {id: coverage_error/function, title: The last label is true, tags: *tags,
     metric: coverage_error, <<: *one, expected: 4,
     calls: [{library: torchmetrics, api: multilabel_coverage_error, args: {num_labels: 4},
              expected: 4}]}

  - id: reciprocal_rank/one-relevant-column
    title: y_true may name the one relevant column of each row, here at the places 1 and 3
    tags: *tags
    metric: reciprocal_rank
    y_true: [2, 0]
    y_pred: [[0.1, 0.3, 0.6], [0.2, 0.3, 0.5]]
    expected: 2/3

  # Grades. By place they are 1 3 0 2, and in the best order 3 2 1 0.
  # 1 + 3 x 0.630930 + 2 x 0.430677
  - {id: dcg/grades, title: Only scikit-learn has the plain DCG, tags: *tags, metric: dcg,
     <<: &graded {y_true: [[3, 2, 1, 0]], y_pred: [[0.7, 0.1, 0.9, 0.4]]}, expected: 3.75414}
  # 3.754142 x log2(10)
  - {id: dcg/base-ten, title: Another base rescales the DCG, tags: *tags, metric: dcg, <<: *graded,
     conventions: {log_base: 10}, expected: 12.4710}
  # 3.754142 / (3 + 2 x 0.630930 + 0.5)
  - {id: ndcg/grades, title: Both libraries take the grade for the gain, tags: *tags, metric: ndcg,
     <<: *graded, expected: 0.78838}
  # (1 + 7 x 0.630930 + 3 x 0.430677) / (7 + 3 x 0.630930 + 0.5)
  - {id: ndcg/exponential-gain, title: Learning to rank mostly takes 2^grade - 1, tags: *tags,
     metric: ndcg, <<: *graded, conventions: {gain: exponential}, expected: 0.71422}
  # (1 + 3 x 0.630930) / (3 + 2 x 0.630930)
  - {id: ndcg/at-k, title: The best order is cut at k too, tags: *tags, metric: ndcg, <<: *graded,
     conventions: {top_k: 2}, expected: 0.67876}
  - {id: precision_at_k/grades, title: Keras takes any grade for relevant and torchmetrics raises,
     tags: *tags, metric: precision_at_k, <<: *graded, conventions: {top_k: 2}, expected: 1}
  - {id: reciprocal_rank/least-grade, title: A grade of 1 may be too little, tags: *tags,
     metric: reciprocal_rank, <<: *graded, conventions: {relevant: 2}, expected: 1/2}
  - {id: precision_at_k/fractional-grades, title: torchmetrics counts a grade of 0.5 as half a hit,
     tags: *tags, metric: precision_at_k, y_true: [[0.5, 1, 0]], y_pred: [[0.9, 0.8, 0.1]],
     conventions: {top_k: 2}, expected: 1}

  # Ties. The one relevant item ties with another for first place.
  # (1 + 0.630930) / 2
  - id: ndcg/tie
    title: Tied items share their gains, unless ignore_ties leaves the order to the sort
    tags: &ties [ranking, ties]
    metric: ndcg
    <<: &tie {y_true: [[1, 0, 0]], y_pred: [[0.5, 0.5, 0.1]]}
    expected: 0.81546
    calls:
      - {library: scikit-learn, api: ndcg_score, expected: 0.81546}
      - {library: scikit-learn, api: ndcg_score, args: {ignore_ties: true}}
  - {id: ndcg/tie-at-its-best, title: Ranks break a tie in the relevant item's favour, tags: *ties,
     metric: ndcg, <<: *tie, conventions: {ties: best}, expected: 1}
  - {id: precision_at_k/tie, title: Keras takes the earlier column and torchmetrics either, tags: *ties,
     metric: precision_at_k, <<: *tie, conventions: {top_k: 1}, expected: 1}
  - {id: reciprocal_rank/tie-to-the-later, title: A reversed sort puts the later column first,
     tags: *ties, metric: reciprocal_rank, <<: *tie, conventions: {ties: last}, expected: 1/2}
  - {id: ranking_loss/tie, title: A tie is wrong in scikit-learn and up to the sort in torchmetrics,
     tags: *ties, metric: ranking_loss, <<: *tie, expected: 1/2}
  - {id: ranking_loss/tie-in-other-columns, title: The same row with two columns swapped, tags: *ties,
     metric: ranking_loss, y_true: [[0, 1, 0]], y_pred: [[0.5, 0.5, 0.1]], expected: 1/2}
  - {id: coverage_error/tie, title: Every label that ties with the last true one is covered,
     tags: *ties, metric: coverage_error, <<: *tie, expected: 2}
  # Both true labels stand at place 3, with two true labels at or above them.
  - {id: label_ranking_average_precision/all-tied, title: Tied labels all take the last of their places,
     tags: *ties, metric: label_ranking_average_precision,
     <<: &level {y_true: [[1, 1, 0]], y_pred: [[0.5, 0.5, 0.5]]}, expected: 2/3}
  # (1/2 + 2/3) / 2
  - {id: mean_average_precision/all-tied, title: Even the worst order gives each item its own place,
     tags: *ties, metric: mean_average_precision, <<: *level, conventions: {ties: worst},
     expected: 7/12}
  - {id: ndcg/float64-scores, title: torchmetrics rounds the scores to float32 where they tie,
     tags: *ties, metric: ndcg, y_true: [[0, 1]], y_pred: [[0.5, 0.500000001]], dtype: float64,
     expected: 1}
  - {id: label_ranking_average_precision/confident-logits, tags: *ties,
     title: After torchmetrics' sigmoid the logits 20 and 30 tie,
     metric: label_ranking_average_precision, y_true: [[0, 1]], y_pred: [[20.0, 30.0]], expected: 1}

  # The first query is ranked perfectly, and the second has no relevant item.
  - {id: ndcg/empty-query, title: A query without a relevant item counts as 0, tags: *tags,
     metric: ndcg, expected: 1/2,
     <<: &empty {y_true: [[1, 0, 0], [0, 0, 0]], y_pred: [[0.9, 0.5, 0.1], [0.3, 0.2, 0.6]]}}
  - {id: ndcg/empty-query-skipped, title: It may be left out, tags: *tags, metric: ndcg, <<: *empty,
     conventions: {empty_query: skipped}, expected: 1}
  - id: recall_at_k/empty-query-as-one
    title: It may count as perfect, or be an error
    tags: *tags
    metric: recall_at_k
    <<: *empty
    conventions: {top_k: 1, empty_query: one}
    expected: 1
    calls:
      - {library: torchmetrics, api: RetrievalRecall, args: {top_k: 1, empty_target_action: pos},
         expected: 1}
      - {library: torchmetrics, api: RetrievalRecall, args: {empty_target_action: error},
         expected: {raises: ValueError}}
  - {id: label_ranking_average_precision/empty-row, title: Here a row without a true label counts as 1,
     tags: *tags, metric: label_ranking_average_precision, <<: *empty, expected: 1}
  - {id: coverage_error/empty-row, title: An empty row takes the mean below the least possible place,
     tags: *tags, metric: coverage_error, <<: *empty, expected: 1/2}
  # (0 + 0 + 1) / 3
  - id: ranking_loss/batch-without-pairs
    title: torchmetrics counts a batch of rows without a true label as one row
    tags: *tags
    metric: ranking_loss
    y_true: [[0, 0], [0, 0], [1, 0]]
    y_pred: [[0.1, 0.2], [0.1, 0.2], [0.1, 0.2]]
    batch_size: 2
    expected: 1/3

  # Padding. By place, the first query has the relevances 0 1, and the second 1 0 1.
  - {id: coverage_error/padding, title: torchmetrics covers the ignored label as if it were true,
     tags: *tags, metric: coverage_error, expected: 5/2,
     <<: &padded {y_true: [[1, 0, -1], [1, 0, 1]], y_pred: [[0.3, 0.6, 0.9], [0.8, 0.5, 0.2]]}}
  # (1/1 + 1/2) / 2
  - {id: ranking_loss/padding, title: torchmetrics pairs the ignored label as if it were false,
     tags: *tags, metric: ranking_loss, <<: *padded, expected: 3/4}
  # (0.630930 + 1.5 / 1.630930) / 2
  - {id: ndcg/padding, title: scikit-learn has no queries of unequal length, tags: *tags,
     metric: ndcg, <<: *padded, expected: 0.77533}
  # (0.630930 + 1.5) / 2
  - {id: dcg/padding, title: dcg_score takes padding for a negative gain, tags: *tags, metric: dcg,
     <<: *padded, expected: 1.06546}
  - {id: precision_at_k/padding, title: Keras takes padding for a relevant item, tags: *tags,
     metric: precision_at_k, <<: *padded, conventions: {top_k: 1}, expected: 1/2}

  - id: mean_average_precision/negative-scores
    title: torchmetrics gives 0 to a perfect ranking by negative scores, such as log-probabilities
    tags: *tags
    metric: mean_average_precision
    <<: &negative {y_true: [[1, 0]], y_pred: [[-1.0, -2.0]]}
    expected: 1
  - {id: precision_at_k/negative-scores, title: The same loss strikes the precision, tags: *tags,
     metric: precision_at_k, <<: *negative, conventions: {top_k: 1}, expected: 1}
  - {id: recall_at_k/score-of-zero, title: A score of exactly 0 is lost too, tags: *tags,
     metric: recall_at_k, y_true: [[1, 1, 0]], y_pred: [[0.0, 0.9, 0.4]], conventions: {top_k: 3},
     expected: 1}
  - {id: ndcg/unsigned-scores, title: scikit-learn ranks an unsigned 0 first, tags: *tags,
     metric: ndcg, y_true: [[0, 1]], y_pred: [[0, 5]], dtype: {y_pred: uint8}, expected: 1}
  - {id: coverage_error/unsigned-scores, title: scikit-learn raises under NumPy 2.1, tags: *tags,
     metric: coverage_error, y_true: [[0, 1]], y_pred: [[1, 5]], dtype: {y_pred: uint8}, expected: 1}

  # 1 / log2(61)
  - id: ndcg/long-list
    title: Far down a list, torchmetrics' float32 discounts have fewer digits
    tags: *tags
    metric: ndcg
    y_true: [59]
    y_pred: [[60.0, 59, 58, 57, 56, 55, 54, 53, 52, 51, 50, 49, 48, 47, 46, 45, 44, 43, 42, 41,
              40, 39, 38, 37, 36, 35, 34, 33, 32, 31, 30, 29, 28, 27, 26, 25, 24, 23, 22, 21,
              20, 19, 18, 17, 16, 15, 14, 13, 12, 11, 10, 9, 8, 7, 6, 5, 4, 3, 2, 1]]
    expected: 0.168613

  # (1/2 + 2/3) / 2 in either order, where a shared place gives 2/3.
  - {id: label_ranking_average_precision/true-labels-tie, tags: *ties,
     title: Two true labels that share a place score higher than in any order,
     metric: label_ranking_average_precision, y_true: [[1, 0, 1]], y_pred: [[0.1, 0.9, 0.1]],
     conventions: {ties: unspecified}, expected: 7/12}
