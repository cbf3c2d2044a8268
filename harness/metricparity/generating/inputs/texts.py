"""Texts that lean on what separates libraries.

A row's sentences are small edits of one another, so long n-grams match and lengths tie. The words
come from a few at a time, so they repeat.
"""

from collections.abc import Sequence
from functools import partial

from metricparity.generating.chance import Chance
from metricparity.model.arrays import Given
from metricparity.model.texts import TEXT_PAIRS, TEXTS, as_rows, read_texts

_PLAIN = ("cat", "sat", "on", "the", "mat", "a")
_VOCABULARIES = (
    _PLAIN,
    ("b", "c", "d"),
    ("cat", "Cat", "THE", "the", "An", "ΟΔΟΣ", "οδος", "İz", "Straße"),
    ("cat", "cat.", ".", "cat,", "(cat)", "it's", "so-so", "-", "...", "“cat”", "a_b", "the!"),
    ("3", "3.", "3.5", "1,000", "3-4", "$3", ".5", "٣.", "3%", "x3", "½"),
    ("猫", "坐", "在", "垫子", "上。", "猫\uff0c", "ねこ", "𠮷", "cat", "—"),
    ("run", "runs", "running", "Ponies", "pony", "relational", "relate", "dying", "café"),
    ("cat", "&amp;", "&", "&quot;", "&QUOT;", '"', "<skipped>", "cat-", "€", "🙂", "кот", "\0"),
)
_SENTENCES = (
    "The cat sat on the mat, and slept.",
    "We met at noon in the old park.",
    "It rained all day, so they stayed in.",
    "The trains are running 20 minutes late.",
)
_SPACES = (" ", " ", " ", "  ", "\t", "\n", "\xa0", "\u3000", "\u2009", " \n", "", "\x85")


def _edited(chance: Chance, words: list[str], vocabulary: Sequence[str]) -> list[str]:
    edited: list[str] = []
    share = chance.pick((0.0, 0.15, 0.15, 0.4, 1.0))
    for word in words:
        replaced = chance.sometimes(share)
        edited += chance.several(lambda: chance.pick(vocabulary), 0, 2) if replaced else [word]
    return [] if chance.sometimes(0.04) else edited


def texts(chance: Chance, most_references: int = 3) -> Given:
    tokens = chance.sometimes(0.15)
    listed = most_references > 1 and chance.sometimes(0.45)
    vocabulary = chance.pick(_VOCABULARIES)
    spaces = _SPACES if chance.sometimes(0.3) else (" ",)
    even = chance.pick((None, 1, 2, 2)) if listed else 1
    batch_size = chance.pick((1, 2, 3)) if chance.sometimes(0.2) else None

    def written(words: list[str]) -> object:
        if tokens:
            return words
        if len(spaces) == 1:
            return " ".join(words)
        start, end = (chance.pick(("", "", *spaces)) for _ in range(2))
        gaps = [chance.pick(spaces) for _ in words[1:]]
        return start + "".join(map(str.__add__, words, [*gaps, ""], strict=False)) + end

    def row() -> tuple[object, object]:
        least = chance.pick((1, 1, 4, 6))
        words = chance.several(lambda: chance.pick(vocabulary), least, 12)
        references = chance.several(
            lambda: written(_edited(chance, words, vocabulary)), even or 1, even or most_references
        )
        return references if listed else references[0], written(_edited(chance, words, vocabulary))

    truths, predictions = zip(*chance.several(row, 1, 4), strict=True)
    return Given(as_rows(truths), as_rows(predictions), batch_size=batch_size)


def ordinary(chance: Chance, form: Given) -> Given:
    """As many rows of the same form, in plain English, with a word or two changed on each side."""
    read = read_texts(form)
    spare = " ".join(_SENTENCES).split()

    def version(sentence: str) -> object:
        words = [chance.pick(spare) if chance.sometimes(0.1) else w for w in sentence.split()]
        words = words[chance.pick((0, 0, 1)) :]
        return words if read.tokens else " ".join(words)

    sentences = [chance.pick(_SENTENCES) for _ in range(read.rows)]
    truths = ([version(s), version(s)] if read.listed else version(s) for s in sentences)
    return Given(as_rows(truths), as_rows(map(version, sentences)))


ORDINARY = {TEXTS: ordinary, TEXT_PAIRS: ordinary}
GENERATORS = {TEXTS: texts, TEXT_PAIRS: partial(texts, most_references=1)}
