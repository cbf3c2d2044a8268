# Examples from MindSpore's page on how its Precision differs from TensorFlow's, and from a
# tutorial on evaluate. Each comment derives the expected value from the definition.
cases:
  # The argmax of each row is 1, 0, 0, 2, 2, and the truth is 1, 0, 1, 2, 2.
  # Per class: 1/2, 1/1 and 2/2. Their mean is 5/6.
  - id: precision/scores-5x3
    title: One input, two precisions. TensorFlow pools 15 cells; MindSpore averages 3 classes.
    tags: [worked-example]
    <<: &scores-5x3
      metric: precision
      y_true: [[0, 1, 0], [1, 0, 0], [0, 1, 0], [0, 0, 1], [0, 0, 1]]
      y_pred: [[0.2, 0.5, 0.1], [0.3, 0.1, 0.1], [0.9, 0.6, 0.1], [0.9, 0.6, 0.97], [0.2, 0.6, 0.8]]
    conventions: {average: macro}
    expected: 5/6
    calls:
      - {library: tensorflow, api: Precision, expected: 3/7}
      - {library: mindspore, api: Precision, args: {average: true}, expected: 5/6}

  # Seven scores are above 0.5, and three of those cells are true.
  - id: precision/scores-5x3-pooled
    title: TensorFlow's own definition, as the target for the other libraries
    tags: [worked-example]
    <<: *scores-5x3
    conventions: {average: micro, decision: threshold}
    expected: 3/7

  - id: precision/scores-5x3-per-class
    title: MindSpore's default answer is one value per class
    tags: [worked-example]
    <<: *scores-5x3
    conventions: {average: none}
    expected: [1/2, 1, 1]
    calls:
      - {library: mindspore, api: Precision, args: {eval_type: classification}, expected: [1/2, 1, 1]}

  # 0.9, 0.9, 0.97 and 0.8 are above 0.6; the last two are true.
  - id: precision/scores-5x3-threshold
    title: A score that equals the threshold is not above it
    tags: [worked-example]
    <<: *scores-5x3
    conventions: {average: micro, threshold: 0.6}
    expected: 1/2
    calls:
      - {library: tensorflow, api: Precision, args: {thresholds: 0.6}, expected: 1/2}

  # All 15 cells are predicted, and 5 are true.
  - id: precision/scores-5x3-top-3
    title: top_k picks classes in each row, so 3 of 3 predicts everything
    tags: [worked-example]
    <<: *scores-5x3
    conventions: {average: micro, top_k: 3}
    expected: 1/3
    calls:
      - {library: tensorflow, api: Precision, args: {top_k: 3}, expected: 1/3}

  # Four of the five rows have their highest score on the true class.
  - id: precision/scores-5x3-top-1
    title: top_k=1 is the argmax, still pooled
    tags: [worked-example]
    <<: *scores-5x3
    conventions: {average: micro, top_k: 1}
    expected: 4/5
    calls:
      - {library: tensorflow, api: Precision, args: {top_k: 1}, expected: 4/5}

  # Only the last three rows have a maximum above 0.6, and two of them are right.
  - id: precision/scores-5x3-top-1-threshold
    title: top_k does not switch the threshold off
    tags: [worked-example]
    <<: *scores-5x3
    conventions: {average: micro, top_k: 1, threshold: 0.6}
    expected: 2/3
    calls:
      - {library: tensorflow, api: Precision, args: {top_k: 1, thresholds: 0.6}, expected: 2/3}

  # Column 1 is above 0.5 in the last three rows, and true in the first of those.
  - id: precision/scores-5x3-one-class
    title: class_id picks one column, and thresholds it
    tags: [worked-example]
    <<: *scores-5x3
    conventions: {average: binary, positive_label: 1, decision: threshold}
    expected: 1/3
    calls:
      - {library: tensorflow, api: Precision, args: {class_id: 1}, expected: 1/3}

  # TP 1, FP 3, FN 2, TN 14.
  - id: accuracy/spam
    title: Twenty mails, three of them spam
    tags: [worked-example]
    metric: accuracy
    <<: &spam
      y_true: &spam-truth [1, 1, 1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0]
      y_pred: [1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 0, 1, 0, 0, 0, 1, 0, 0]
    expected: 15/20

  - {id: precision/spam, title: One of four flagged mails is spam, tags: [worked-example],
     metric: precision, <<: *spam, expected: 1/4}
  - {id: recall/spam, title: One of three spam mails is flagged, tags: [worked-example],
     metric: recall, <<: *spam, expected: 1/3}
  - {id: f1/spam, title: The harmonic mean of 1/4 and 1/3, tags: [worked-example],
     metric: f1, <<: *spam, expected: 2/7}
  - {id: confusion_matrix/spam, title: Rows are the truth, tags: [worked-example],
     metric: confusion_matrix, <<: *spam, expected: [[14, 3], [2, 1]]}

  - id: f1/spam-combined
    title: evaluate.combine gives the four modules' own numbers
    tags: [worked-example]
    metric: f1
    <<: *spam
    expected: 2/7
    calls:
      - library: evaluate
        api: combine
        args: {evaluations: [accuracy, precision, recall, f1]}
        expected: {accuracy: 3/4, precision: 1/4, recall: 1/3, f1: 2/7}

  - id: accuracy/spam-none-flagged
    title: Flagging nothing is right on the 17 ordinary mails
    tags: [worked-example]
    metric: accuracy
    <<: &none-flagged
      y_true: *spam-truth
      y_pred: [0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0]
    expected: 17/20

  - id: precision/spam-none-flagged
    title: Flagging nothing leaves precision undefined, which libraries report as 0
    tags: [worked-example]
    metric: precision
    <<: *none-flagged
    conventions: {zero_division: .nan}
    expected: .nan

  # Each row stands for as many mails as its weight: 100 spam among 1,000.
  # Flagging one true spam: TP 1, FN 99, FP 0.
  - id: precision/spam-one-flagged
    title: Flagging a single true spam has perfect precision
    tags: [worked-example]
    metric: precision
    <<: &one-flagged {y_true: [1, 1, 0], y_pred: [1, 0, 0], sample_weight: [1, 99, 900]}
    expected: 1

  - {id: recall/spam-one-flagged, title: Flagging a single true spam finds 1 of 100,
     tags: [worked-example], metric: recall, <<: *one-flagged, expected: 1/100}

  # (1 + 1/4) * 1 / (5/4 + 99/4) = 5/104.
  - {id: fbeta/spam-one-flagged, title: A beta below 1 favours precision, tags: [worked-example],
     metric: fbeta, <<: *one-flagged, conventions: {beta: 0.5}, expected: 5/104}

  # Flagging everything: TP 100, FN 0, FP 900.
  - id: precision/spam-all-flagged
    title: Flagging everything is right on 100 of 1,000
    tags: [worked-example]
    metric: precision
    <<: &all-flagged {y_true: [1, 0], y_pred: [1, 1], sample_weight: [100, 900]}
    expected: 1/10

  - {id: recall/spam-all-flagged, title: Flagging everything has perfect recall,
     tags: [worked-example], metric: recall, <<: *all-flagged, expected: 1}

  # 5 * 100 / (5 * 100 + 900) = 5/14.
  - {id: fbeta/spam-all-flagged, title: A beta above 1 favours recall, tags: [worked-example],
     metric: fbeta, <<: *all-flagged, conventions: {beta: 2}, expected: 5/14}

  - id: confusion_matrix/customer-mail
    title: Fifteen customer mails in three classes
    tags: [worked-example]
    metric: confusion_matrix
    <<: &customer-mail
      y_true: [0, 0, 0, 0, 0, 1, 1, 1, 1, 1, 2, 2, 2, 2, 2]
      y_pred: [0, 0, 2, 0, 2, 1, 1, 1, 0, 1, 1, 1, 2, 2, 2]
    expected: [[3, 0, 2], [1, 4, 0], [0, 2, 3]]

  # The diagonal is 3, 4, 3. The columns sum to 4, 6, 5, and each row to 5.
  - {id: accuracy/customer-mail, title: Ten of fifteen are on the diagonal, tags: [worked-example],
     metric: accuracy, <<: *customer-mail, expected: 10/15}
  - {id: precision/customer-mail-per-class, title: The diagonal over the column sums,
     tags: [worked-example], metric: precision, <<: *customer-mail,
     conventions: {average: none}, expected: [3/4, 4/6, 3/5]}
  - {id: precision/customer-mail-macro, title: "The tutorial prints 0.66, but it is 0.6722",
     tags: [worked-example], metric: precision, <<: *customer-mail,
     conventions: {average: macro}, expected: 121/180}
  - {id: precision/customer-mail-micro, title: Micro precision on single labels is accuracy,
     tags: [worked-example], metric: precision, <<: *customer-mail,
     conventions: {average: micro}, expected: 2/3}
  - {id: recall/customer-mail-per-class, title: The diagonal over the row sums,
     tags: [worked-example], metric: recall, <<: *customer-mail,
     conventions: {average: none}, expected: [3/5, 4/5, 3/5]}
  - {id: recall/customer-mail-macro, title: With equal class sizes macro recall is accuracy,
     tags: [worked-example], metric: recall, <<: *customer-mail,
     conventions: {average: macro}, expected: 2/3}
  - {id: recall/customer-mail-micro, title: Micro recall on single labels is accuracy,
     tags: [worked-example], metric: recall, <<: *customer-mail,
     conventions: {average: micro}, expected: 2/3}
  - {id: f1/customer-mail-per-class, title: Twice the diagonal over row sum plus column sum,
     tags: [worked-example], metric: f1, <<: *customer-mail,
     conventions: {average: none}, expected: [6/9, 8/11, 6/10]}
  - {id: f1/customer-mail-macro, title: The mean of the classes' F1 is not the F1 of the means,
     tags: [worked-example], metric: f1, <<: *customer-mail,
     conventions: {average: macro}, expected: 329/495}
  - {id: f1/customer-mail-micro, title: Micro F1 on single labels is accuracy,
     tags: [worked-example], metric: f1, <<: *customer-mail,
     conventions: {average: micro}, expected: 2/3}

  - id: f1/customer-mail-combined
    title: evaluate.combine hands `average` to accuracy too, which raises
    tags: [worked-example]
    metric: f1
    <<: *customer-mail
    conventions: {average: macro}
    expected: 329/495
    calls:
      - library: evaluate
        api: combine
        args: {evaluations: [precision, recall, f1], average: macro}
        expected: {precision: 121/180, recall: 2/3, f1: 329/495}
      - library: evaluate
        api: combine
        args: {evaluations: [accuracy, f1], average: macro}
        expected: {raises: TypeError}
