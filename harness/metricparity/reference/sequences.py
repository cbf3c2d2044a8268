"""Compares sequences of tokens. A column of each textbook table is held in the bits of one int."""

from collections import Counter
from collections.abc import Iterator, Sequence

from metricparity.model.definition import Meaningless

MAX_TOKENS = 100_000
"""In one text that is aligned with another. The work grows with the square."""

type Tokens = Sequence[str]
type Ngrams = Counter[tuple[str, ...]]


def ngrams(tokens: Tokens, order: int) -> Ngrams:
    return Counter(zip(*(tokens[start:] for start in range(order)), strict=False))


def ngram_count(tokens: Tokens, order: int) -> int:
    return max(len(tokens) - order + 1, 0)


def shared(one: Ngrams, other: Ngrams) -> int:
    """The n-grams that both have, each as often as the side with fewer has it."""
    return sum([min(one[ngram], other[ngram]) for ngram in one.keys() & other.keys()])


def _positions(tokens: Tokens, other: Tokens) -> dict[str, int]:
    if (longer := max(len(tokens), len(other))) > MAX_TOKENS:
        raise Meaningless(
            f"a text has {longer:,} tokens, but at most {MAX_TOKENS:,} can be aligned. "
            "Split it into several rows.",
            "y_true",
        )
    positions: dict[str, int] = {}
    for index, token in enumerate(tokens):
        positions[token] = positions.get(token, 0) | 1 << index
    return positions


def edit_distance(one: Tokens, other: Tokens) -> int:
    """The fewest substitutions, deletions and insertions between them, by Myers's method."""
    positions, every = _positions(one, other), (1 << len(one)) - 1
    # Where the distance rises, and where it falls, from one cell of the column to the next.
    rises, falls = every, 0
    for token in other:
        equal = positions.get(token, 0) | falls
        diagonal = (((equal & rises) + rises) ^ rises) | equal
        gains = (falls | ~(diagonal | rises)) << 1 | 1
        losses = (rises & diagonal) << 1
        rises, falls = (losses | ~(diagonal | gains)) & every, gains & diagonal & every
    return len(other) + rises.bit_count() - falls.bit_count()


def _lcs_columns(one: Tokens, other: Tokens) -> Iterator[int]:
    """For each prefix of `other`: a 1 for each token of `one` that does not lengthen the LCS."""
    positions = _positions(one, other)
    column = every = (1 << len(one)) - 1
    yield column
    for token in other:
        matched = column & positions.get(token, 0)
        column = ((column + matched) | (column - matched)) & every
        yield column


def lcs_length(one: Tokens, other: Tokens) -> int:
    """The length of the longest common subsequence."""
    idle = 0
    for column in _lcs_columns(one, other):
        idle = column
    return len(one) - idle.bit_count()


def lcs_positions(one: Tokens, other: Tokens) -> set[int]:
    """The places in `one` of the LCS that is found from the ends, skipping in `one` on a tie."""
    columns, found = list(_lcs_columns(one, other)), set()
    here, there = len(one), len(other)
    while here and there:
        if one[here - 1] == other[there - 1]:
            here, there = here - 1, there - 1
            found.add(here)
        elif columns[there] >> (here - 1) & 1:
            here -= 1
        else:
            there -= 1
    return found
