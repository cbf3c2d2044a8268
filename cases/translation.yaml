# BLEU, GLEU and chrF. Comments give each order's matches over its n-grams, from unigrams up.
cases:
  - &one-word
    id: bleu/one-word-differs
    title: evaluate reports a percentage, and MindSpore reads a sentence as characters
    metric: bleu
    y_true: [the cat sat on the mat]
    y_pred: [the cat sat on a mat]
    expected: 0.537285  # (5/6 * 3/5 * 2/4 * 1/3) ^ (1/4)

  - <<: *one-word
    id: bleu/percent
    title: The same score, as papers print it
    conventions: {scale: percent}
    expected: 53.728497

  - <<: *one-word
    id: bleu/functions
    title: torchmetrics' other forms, and its smoothing, which starts at bigrams
    calls:
      - {library: torchmetrics, api: bleu_score, expected: 0.537285}
      - {library: torchmetrics, api: sacre_bleu_score, expected: 0.537285}
      # (5/6 * 4/6 * 3/5 * 2/4) ^ (1/4)
      - {library: torchmetrics, api: BLEUScore, args: {smooth: true}, expected: 0.638943}
      - {library: evaluate, api: sacrebleu, args: {smooth_method: add-k}, expected: 63.894310}
      # (5/6) ^ 0.4 * (3/5) ^ 0.3 * (2/4) ^ 0.2 * (1/3) ^ 0.1
      - library: torchmetrics
        api: BLEUScore
        args: {weights: [0.4, 0.3, 0.2, 0.1]}
        expected: 0.622087

  - id: bleu/token-lists
    title: Lists of tokens, where MindSpore smooths even the unigrams
    metric: bleu
    y_true: [[the, cat, sat, on, the, mat]]
    y_pred: [[the, cat, sat, on, a, mat]]
    expected: 0.537285
    calls:
      - {library: mindspore, api: BleuScore, expected: 0.537285}
      # (6/7 * 4/6 * 3/5 * 2/4) ^ (1/4)
      - {library: mindspore, api: BleuScore, args: {smooth: true}, expected: 0.643459}

  - &no-4-gram
    id: bleu/no-4-gram-match
    title: sacreBLEU smooths by default and gives 19.30, where torchmetrics' SacreBLEUScore gives 0
    metric: bleu
    y_true: [the cat sat on the mat]
    y_pred: [the cat lay on a mat]
    expected: 0  # 4/6, 1/5, 0/4, 0/3
    calls:
      # (4/6 * 1/5 * 0.5/4 * 0.25/3) ^ (1/4)
      - {library: evaluate, api: sacrebleu, expected: 19.304870}
      - {library: torchmetrics, api: SacreBLEUScore, expected: 0}

  - <<: *no-4-gram
    id: bleu/floor-smoothing
    title: A floor grants a tenth of a match to each order that has none
    calls:
      # (4/6 * 1/5 * 0.1/4 * 0.1/3) ^ (1/4)
      - {library: evaluate, api: sacrebleu, args: {smooth_method: floor}, expected: 10.266901}

  - <<: *no-4-gram
    id: bleu/add-k-without-a-4-gram
    title: torchmetrics gives up before it smooths
    conventions: {smoothing: add_k}
    expected: 0.324668  # (4/6 * 2/6 * 1/5 * 1/4) ^ (1/4)
    calls: []

  - id: bleu/add-one-without-a-4-gram
    title: MindSpore gives up before it smooths
    metric: bleu
    y_true: [[the, cat, sat, on, the, mat]]
    y_pred: [[the, cat, lay, on, a, mat]]
    conventions: {smoothing: add_one}
    expected: 0.330316  # (5/7 * 2/6 * 1/5 * 1/4) ^ (1/4)

  - id: bleu/three-words
    title: A perfect sentence of three words scores 0, unless the missing order is left out
    metric: bleu
    y_true: [thank you all]
    y_pred: [thank you all]
    expected: 0
    calls:
      - {library: evaluate, api: sacrebleu, expected: 0}
      - {library: evaluate, api: sacrebleu, args: {use_effective_order: true}, expected: 100}

  - id: bleu/full-stop
    title: Only a tokeniser keeps a full stop from spoiling the last word
    metric: bleu
    y_true: [we met at noon .]
    y_pred: [we met at noon.]
    expected: 1
    calls:
      - {library: torchmetrics, api: SacreBLEUScore, expected: 1}
      - {library: torchmetrics, api: BLEUScore, expected: 0}

  - id: bleu/numbers
    title: The rule 13a keeps a decimal whole, but splits a range
    metric: bleu
    y_true: ["it costs 3.50 for ages 3 - 4"]
    y_pred: ["it costs 3.5 for ages 3-4"]
    expected: 0.594604  # (7/8 * 5/7 * 3/6 * 2/5) ^ (1/4) = (1/8) ^ (1/4)

  - id: bleu/pretokenised
    title: sacreBLEU tokenises again what is already tokenised
    metric: bleu
    y_true: [[she, said, "n't", to, me, twice]]
    y_pred: [[she, said, "n't", to, me, U.S.]]
    expected: 0.759836  # (5/6 * 4/5 * 3/4 * 2/3) ^ (1/4)

  - id: bleu/token-ids
    title: A model's token ids can be scored as they are
    metric: bleu
    y_true: [[17, 4, 256, 9, 31]]
    y_pred: [[17, 4, 256, 9, 30]]
    expected: 0.668740  # (4/5 * 3/4 * 2/3 * 1/2) ^ (1/4)

  - id: bleu/escaped-markup
    title: The rule 13a undoes the escapes that Moses leaves in its output
    metric: bleu
    y_true: [fish & chips for two]
    y_pred: [fish &amp; chips for two]
    expected: 1

  - id: bleu/curly-quotes
    title: The rule 13a does not split off punctuation beyond ASCII
    metric: bleu
    y_true: [he said “ yes ” to us]
    y_pred: [he said “yes” to us]
    expected: 0  # 4/5, 2/4, 0/3, 0/2
    calls:
      - {library: evaluate, api: sacrebleu, args: {tokenize: intl}, expected: 100}

  - &chinese
    id: bleu/chinese-unsplit
    title: Under 13a a Chinese sentence is one token, so even a perfect one scores 0
    metric: bleu
    y_true: [猫坐在垫子上]
    y_pred: [猫坐在垫子上]
    expected: 0

  - <<: *chinese
    id: bleu/chinese
    title: Chinese needs the tokeniser zh
    y_pred: [猫坐在垫子下]
    conventions: {tokeniser: zh}
    expected: 0.759836  # (5/6 * 4/5 * 3/4 * 2/3) ^ (1/4)

  - id: bleu/by-character
    title: BLEU of characters, without the spaces
    metric: bleu
    y_true: [abc def]
    y_pred: [ab cdex]
    conventions: {tokeniser: char}
    expected: 0.759836  # (5/6 * 4/5 * 3/4 * 2/3) ^ (1/4)

  - &capitals
    id: bleu/capitals
    title: A capital letter makes another word
    metric: bleu
    y_true: [The cat sat on the mat]
    y_pred: [the cat sat on the mat]
    expected: 0.759836  # (5/6 * 4/5 * 3/4 * 2/3) ^ (1/4)

  - <<: *capitals
    id: bleu/lower-case
    title: Without regard to case
    conventions: {case: lower}
    expected: 1

  - id: bleu/final-sigma
    title: torchmetrics lowers each token, so a last Greek sigma takes another form
    metric: bleu
    y_true: [οδος]
    y_pred: [ΟΔΟΣ]
    conventions: {tokeniser: char, case: lower}
    expected: 1

  - id: bleu/hyphen-at-line-end
    title: With its line break left on, a last hyphen is taken for a broken word and removed
    metric: bleu
    y_true: [we wanted to but-]
    y_pred: ["we wanted to but-\n"]
    expected: 1

  - id: bleu/brevity
    title: A short translation is penalised
    metric: bleu
    y_true: [one two three four five six]
    y_pred: [one two three four]
    expected: 0.606531  # exp(1 - 6/4)

  - id: bleu/clipping
    title: A repeated word counts only as often as one reference has it
    metric: bleu
    y_true: [[the cat is on the mat, there is a cat on the mat]]
    y_pred: [the the the the the the the]
    conventions: {max_order: 1}
    expected: 2/7

  - id: bleu/length-tie
    title: Of two references as close in length, torchmetrics and MindSpore take the first
    metric: bleu
    y_true: [[[a, b, c, d, e], [a, b, c]]]
    y_pred: [[a, b, c, d]]
    expected: 1  # The shorter has 3 words, so there is no penalty. The other gives exp(1 - 5/4).

  - id: bleu/shortest-reference
    title: evaluate's bleu takes the shortest reference, so it penalises less than sacreBLEU
    metric: bleu
    y_true: [[a b, a b c d e]]
    y_pred: [a b c d]
    conventions: {reference_length: shortest}
    expected: 1  # The closest gives exp(1 - 5/4).

  - id: bleu/uneven-references
    title: evaluate wants as many references in every row
    metric: bleu
    y_true: [[a b c d, w x y z], [e f g h]]
    y_pred: [w x y z, e f g i]
    expected: 0.723127  # (7/8 * 5/6 * 3/4 * 1/2) ^ (1/4)

  - &corpus
    id: bleu/corpus-in-batches
    title: The counts are pooled over sentences and batches
    metric: bleu
    y_true: [a b c d, e f g h]
    y_pred: [a b c d, e f g i]
    batch_size: 1
    expected: 0.723127  # (7/8 * 5/6 * 3/4 * 1/2) ^ (1/4)

  - <<: *corpus
    id: bleu/mean-of-sentences
    title: The mean of the sentences' BLEU is not the BLEU of the corpus
    batch_size: null
    conventions: {aggregate: mean}
    expected: 1/2  # 1 and 0

  - id: bleu/empty-prediction
    title: An empty translation adds only to the length of the references
    metric: bleu
    y_true: [a b c d, e f]
    y_pred: [a b c d, ""]
    expected: 0.606531  # exp(1 - 6/4)

  - &gleu
    id: gleu/one-word-differs
    title: Google's variant pools the orders, so it needs no smoothing
    metric: gleu
    y_true: [the cat sat on the mat]
    y_pred: [the cat lay on a mat]
    expected: 5/18  # (4 + 1 + 0 + 0) / (6 + 5 + 4 + 3)

  - <<: *gleu
    id: gleu/from-bigrams
    title: Without unigrams
    conventions: {min_order: 2}
    expected: 1/12

  - id: gleu/best-reference
    title: Each sentence takes its best reference, and is divided by the longer side
    metric: gleu
    y_true: [[x y, a b c]]
    y_pred: [a b]
    expected: 1/2  # (2 + 1) / (3 + 2 + 1)

  - &chrf
    id: chrf/one-letter-differs
    title: torchmetrics computes chrF++ by default, and evaluate chrF
    metric: chrf
    y_true: [sunny day]
    y_pred: [sunny dax]
    expected: 0.797024  # The mean of 7/8, 6/7, 5/6, 4/5, 3/4 and 2/3, as precision and as recall.

  - <<: *chrf
    id: chrf/plus-plus
    title: chrF++ adds words and pairs of words
    conventions: {word_order: 2}
    expected: 0.660268  # The mean of those six, 1/2 and 0/1.
    calls:
      - {library: torchmetrics, api: chrf_score, expected: 0.660268}

  - &short
    id: chrf/mean-over-orders
    title: sacreBLEU averages precision and recall over the orders, and torchmetrics the F-scores
    metric: chrf
    y_true: [abcd]
    y_pred: [abx]
    conventions: {char_order: 2}
    expected: 175/396  # P = (2/3 + 1/2) / 2, R = (2/4 + 1/3) / 2, 5PR / (4P + R)

  - <<: *short
    id: chrf/mean-of-scores
    title: The published chrF++ averages the F-scores
    conventions: {char_order: 2, order_mean: scores, beta: 1}
    expected: 17/35  # (4/7 + 2/5) / 2

  - id: chrf/short-sentence
    title: torchmetrics counts as 0 the orders that a short sentence cannot have
    source: https://github.com/mjpost/sacrebleu/issues/144
    metric: chrf
    y_true: [你好]
    y_pred: [你好]
    conventions: {order_mean: scores}
    expected: 1/3  # Two of six orders.

  - id: chrf/short-reference
    title: sacreBLEU excuses n-grams that are longer than the reference
    metric: chrf
    y_true: [ab, a]
    y_pred: [ab, ab]
    conventions: {char_order: 2}
    expected: 35/36  # P = (3/4 + 1/1) / 2, R = 1

  - id: chrf/empty-prediction
    title: torchmetrics gives a perfect score though half of the translation is missing
    source: https://github.com/Lightning-AI/torchmetrics/issues/3480
    metric: chrf
    y_true: [abcdef, uvwxyz]
    y_pred: [abcdef, ""]
    conventions: {word_order: 0}
    expected: 5/9  # P = 1, R = 1/2

  - &spaces
    id: chrf/no-break-space
    title: torchmetrics removes only plain spaces
    metric: chrf
    y_true: ["10\u00a0000 km"]
    y_pred: [10 000 km]
    conventions: {word_order: 0}
    expected: 1

  - <<: *spaces
    id: chrf/with-spaces
    title: Spaces may count as characters
    conventions: {word_order: 0, char_order: 1, spaces: kept}
    expected: 8/9

  - id: chrf/best-reference
    title: Each sentence takes its best reference
    metric: chrf
    y_true: [[good evening, good morning]]
    y_pred: [Good morning]
    conventions: {case: lower, order_mean: scores, aggregate: per_sample}
    expected: [1]

  - id: chrf/tied-references
    title: Two references score 1/3, so rounding decides whose counts enter the corpus
    metric: chrf
    y_true: [[axxx, abxxxxxxxx], [a, a]]
    y_pred: [ab, a]
    conventions: {char_order: 1, word_order: 0, beta: 1, order_mean: scores}
    expected: 3/7  # 2 * 3 / (3 + 11) with the second reference; the first gives 2 * 2 / (3 + 5).
