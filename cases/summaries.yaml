# ROUGE. An F1 is twice the units in common, over the units of both sides.
cases:
  - &cat
    id: rouge1/one-sentence
    title: The words in common, whatever their case, order and punctuation
    metric: rouge1
    y_true: [The cat sat on the mat.]
    y_pred: ["On the mat, a cat"]
    expected: 8/11  # on, the, mat, cat; of 5 and 6

  - <<: *cat
    id: rouge2/one-sentence
    title: The pairs of words in common
    metric: rouge2
    expected: 4/9  # on the, the mat; of 4 and 5

  - <<: *cat
    id: rouge_l/one-sentence
    title: The longest run of words in the same order, with gaps allowed
    metric: rouge_l
    expected: 6/11  # on the mat

  - <<: *cat
    id: rouge1/all-keys
    title: One call gives several scores
    calls:
      - library: evaluate
        api: rouge
        expected: {rouge1: 8/11, rouge2: 4/9, rougeL: 6/11, rougeLsum: 6/11}
      - library: torchmetrics
        api: rouge_score
        args: {rouge_keys: [rouge1]}
        expected: {rouge1_fmeasure: 8/11, rouge1_precision: 4/5, rouge1_recall: 4/6}
      - library: torchmetrics
        api: ROUGEScore
        args: {rouge_keys: rouge1, key: rouge1_precision}
        expected: 4/5

  - <<: *cat
    id: rouge1/recall
    title: The first ROUGE was a recall, which evaluate does not report
    conventions: {measure: recall}
    expected: 4/6

  - &chinese
    id: rouge1/identical-chinese
    title: Two identical Chinese sentences score 0, since only a-z and 0-9 are kept
    source: https://github.com/huggingface/evaluate/issues/465
    metric: rouge1
    y_true: [猫坐在垫子上。]
    y_pred: [猫坐在垫子上。]
    expected: 1

  - <<: *chinese
    id: rouge_l/chinese
    title: Chinese, character by character
    source: null
    metric: rouge_l
    y_pred: [猫在垫子下]
    expected: 8/11  # 猫, 在, 垫, 子; of 5 and 6

  - <<: *chinese
    id: rouge2/chinese-with-punctuation
    title: With the tokeniser char, punctuation counts too
    source: null
    metric: rouge2
    y_pred: [猫坐在垫子上]
    conventions: {tokeniser: char}
    expected: 10/11  # 5 pairs; of 5 and 6

  - id: rouge1/segmented-chinese
    title: Words from a segmenter are dropped all the same
    metric: rouge1
    y_true: [[猫, 坐在, 垫子, 上]]
    y_pred: [[猫, 坐在, 椅子, 上]]
    expected: 3/4

  - id: rouge2/russian
    title: Cyrillic text is dropped too
    source: https://github.com/huggingface/datasets/issues/851
    metric: rouge2
    y_true: [тест тест пока]
    y_pred: [тест тест привет]
    expected: 1/2

  - id: rouge1/devanagari
    title: So is Nepali, whose vowel signs belong to their words
    source: https://github.com/huggingface/evaluate/issues/564
    metric: rouge1
    y_true: [विमानमा दुई सय]
    y_pred: [विमानमा तीन सय]
    expected: 2/3

  - id: rouge1/accents
    title: Accented letters cut a word to pieces, so different words match
    metric: rouge1
    y_true: [très fâché]
    y_pred: [très fiché]
    expected: 1/2

  - id: rouge1/stemming
    title: With a stemmer, the forms of a word match
    metric: rouge1
    y_true: [the ponies were running]
    y_pred: [the pony runs]
    expected: 2/7  # the; with stems, also poni and run
    calls:
      - {library: evaluate, api: rouge, args: {use_stemmer: true, key: rouge1}, expected: 6/7}
      # A tokeniser of one's own switches the stemmer off without a word.
      - library: evaluate
        api: rouge
        args: {use_stemmer: true, tokenizer: str.split, key: rouge1}
        expected: 2/7

  - &rows
    id: rouge1/bootstrap
    title: evaluate reports the median of random resamples, not the mean
    metric: rouge1
    y_true: [a b c d, a b c d, a b c d]
    y_pred: [a b c d, a x y z, x y]
    expected: 5/12  # (1 + 1/4 + 0) / 3

  - <<: *rows
    id: rouge_l/per-sentence
    title: A score for each summary, in percent
    metric: rouge_l
    conventions: {aggregate: per_sample, scale: percent}
    expected: [100, 25, 0]

  - id: rouge1/two-references
    title: The best reference counts, unless torchmetrics is told to average
    metric: rouge1
    y_true: [[a x, a b]]
    y_pred: [a b]
    expected: 1
    calls:
      - library: torchmetrics
        api: ROUGEScore
        args: {rouge_keys: rouge1, accumulate: avg, key: rouge1_fmeasure}
        expected: 3/4

  - &lines
    id: rouge_lsum/swapped-lines
    title: ROUGE-Lsum matches line by line, so the order of the lines does not matter
    metric: rouge_lsum
    y_true: ["it rained all day\nwe stayed in"]
    y_pred: ["we stayed in\nit rained all day"]
    expected: 1

  - <<: *lines
    id: rouge_lsum/without-line-breaks
    title: Without line breaks, ROUGE-Lsum is ROUGE-L
    y_true: [It rained all day. We stayed in.]
    y_pred: [We stayed in. It rained all day.]
    expected: 4/7
