# Error rates of transcripts, and the scores of short answers.
cases:
  - &two
    id: wer/two-sentences
    title: The errors of all sentences, over all of their words
    metric: wer
    y_true: [a b c d, y]
    y_pred: [a b, x]
    expected: 3/5  # Two deletions and one substitution.

  - <<: *two
    id: wer/mean-of-sentences
    title: In the mean of the sentences' rates, a short sentence weighs as much as a long one
    conventions: {aggregate: mean}
    expected: 3/4  # 2/4 and 1/1
    calls:
      - {library: torchmetrics, api: word_error_rate, expected: 3/5}

  - id: wer/above-one
    title: Insertions can take the rate above 1
    metric: wer
    y_true: [yes]
    y_pred: [oh well yes indeed]
    expected: 3

  - id: wer/tab
    title: jiwer does not split words at a single tab
    metric: wer
    y_true: [a b]
    y_pred: ["a\tb"]
    expected: 0

  - id: wer/normalised
    title: Speech is usually scored without case and punctuation, which no library removes
    metric: wer
    y_true: ["Hello, world!"]
    y_pred: [hello word]
    conventions: {tokeniser: words, case: lower}
    expected: 1/2

  - id: wer/words-across-rows
    title: evaluate is asked to concatenate, but still charges for a word in the next row
    metric: wer
    y_true: [a b, c d]
    y_pred: [a, b c d]
    conventions: {aggregate: joined}
    expected: 0

  - id: wer/silence
    title: With nothing to transcribe, evaluate raises or counts the insertions
    metric: wer
    y_true: [""]
    y_pred: [oh no]
    expected: .inf
    calls:
      - {library: evaluate, api: wer, expected: {raises: ZeroDivisionError}}
      - {library: evaluate, api: wer, args: {concatenate_texts: true}, expected: 2}

  - id: cer/kitten
    title: Two substitutions and an insertion
    metric: cer
    y_true: [kitten]
    y_pred: [sitting]
    expected: 3/6
    calls:
      - {library: torchmetrics, api: char_error_rate, expected: 3/6}

  - id: cer/outer-spaces
    title: evaluate strips the spaces around a sentence, and torchmetrics counts them
    metric: cer
    y_true: [ab]
    y_pred: [" ab "]
    expected: 1

  - id: cer/segmented-chinese
    title: The spaces between Chinese words are usually not counted
    metric: cer
    y_true: [今天 天气 很好]
    y_pred: [今天天气真好]
    conventions: {tokeniser: char}
    expected: 1/6

  - &strict
    id: exact_match/strict
    title: Every character counts
    metric: exact_match
    y_true: [Paris, Rome, Oslo, Apollo 11, Bern]
    y_pred: [Paris, rome, Oslo., Apollo 13, Basel]
    expected: 1/5

  - <<: *strict
    id: exact_match/lenient
    title: Without case, punctuation and digits
    conventions: {case: lower, punctuation: removed, digits: removed}
    expected: 4/5

  - &answers
    id: squad_exact_match/normalised
    title: SQuAD ignores case, punctuation and articles, and reports a percentage
    metric: squad_exact_match
    y_true: [[Eiffel Tower, the tower], [cat sat]]
    y_pred: [The Eiffel tower., The cat]
    expected: 1/2

  - <<: *answers
    id: squad_f1/partial-answer
    title: A part of the answer earns a part of the score
    metric: squad_f1
    expected: 5/6  # 1 and 2/3

  - <<: *answers
    id: squad_f1/both-scores-in-batches
    title: One call gives both scores
    metric: squad_f1
    batch_size: 1
    expected: 5/6
    calls:
      - {library: evaluate, api: squad, expected: {exact_match: 50, f1: 250/3}}
      - {library: torchmetrics, api: squad, expected: {exact_match: 50, f1: 250/3}}
      - {library: torchmetrics, api: SQuAD, args: {key: f1}, expected: 250/3}

  - id: squad_f1/only-an-article
    title: Where the answer is just an article, evaluate gives 0 and torchmetrics full marks
    metric: squad_f1
    y_true: [A]
    y_pred: [A]
    expected: 0
