"""Porter's stemmer for English, with the amendments that NLTK applies by default."""

from functools import lru_cache

_IRREGULAR = {
    **{word: word for word in ("sky", "news", "howe", "proceed", "exceed", "succeed")},
    **{word + end: word for word in ("inning", "outing", "canning") for end in ("", "s")},
    "skies": "sky",
    "dying": "die",
    "lying": "lie",
    "tying": "tie",
}


def _endings(table: str) -> dict[str, str]:
    pairs = (entry.partition(">") for entry in table.split())
    return {old: new for old, _, new in sorted(pairs, key=lambda pair: -len(pair[0]))}


_PLURALS = _endings("sses>ss ies>i ss>ss s")
_DOUBLE_SUFFIXES = _endings(
    "ational>ate tional>tion enci>ence anci>ance izer>ize bli>ble alli>al entli>ent eli>e "
    "ousli>ous ization>ize ation>ate ator>ate alism>al iveness>ive fulness>ful ousness>ous "
    "aliti>al iviti>ive biliti>ble fulli>ful"
)
_SUFFIXES = _endings("icate>ic ative alize>al iciti>ic ical>ic ful ness")
_LAST_SUFFIXES = _endings(
    "al ance ence er ic able ible ant ement ment ent ou ism ate iti ous ive ize"
)


def _pattern(word: str) -> str:
    """A c for each consonant and a v for each vowel. After a consonant, y is a vowel."""
    kinds: list[str] = []
    for letter in word:
        vowel = letter in "aeiou" or (letter == "y" and kinds[-1:] == ["c"])
        kinds.append("v" if vowel else "c")
    return "".join(kinds)


def _measure(stem: str) -> int:
    return _pattern(stem).count("vc")


def _ends_short(stem: str) -> bool:
    pattern = _pattern(stem)
    return pattern == "vc" or (pattern.endswith("cvc") and stem[-1] not in "wxy")


def _replaced(word: str, endings: dict[str, str], least: int) -> str:
    """Replaces the longest of the endings, if what precedes it has at least that measure."""
    ending = next(filter(word.endswith, endings), "")
    rest = word.removesuffix(ending)
    return rest + endings[ending] if ending and _measure(rest) >= least else word


def _without_tense(word: str) -> str:
    if word.endswith("ied"):
        return word[: -1 if len(word) == 4 else -2]
    if word.endswith("eed"):
        return word[:-1] if _measure(word[:-3]) else word
    rest = word.removesuffix("ed" if word.endswith("ed") else "ing")
    if rest == word or "v" not in _pattern(rest):
        return word
    if rest.endswith(("at", "bl", "iz")):
        return rest + "e"
    if rest[-2:] == rest[-1] * 2 and _pattern(rest)[-1] == "c":
        return rest if rest[-1] in "lsz" else rest[:-1]
    return rest + "e" if _measure(rest) == 1 and _ends_short(rest) else rest


def _without_suffixes(word: str) -> str:
    if word.endswith("alli") and _measure(word[:-4]):
        word = word[:-2]
    if word.endswith("logi") and _measure(word[:-3]):
        word = word[:-1]
    word = _replaced(_replaced(word, _DOUBLE_SUFFIXES, 1), _SUFFIXES, 1)
    if word.endswith(("sion", "tion")):
        return word[:-3] if _measure(word[:-3]) > 1 else word
    return _replaced(word, _LAST_SUFFIXES, 2)


@lru_cache(maxsize=2**16)
def stem(word: str) -> str:
    word = word.lower()
    if word in _IRREGULAR:
        return _IRREGULAR[word]
    word = word[:-1] if len(word) == 4 and word.endswith("ies") else _replaced(word, _PLURALS, 0)
    word = _without_tense(word)
    if len(word) > 2 and word[-1] == "y" and _pattern(word)[-2] == "c":
        word = word[:-1] + "i"
    word = _without_suffixes(word)
    if word.endswith("e") and _measure(word[:-1]) > _ends_short(word[:-1]):
        word = word[:-1]
    return word[:-1] if word.endswith("ll") and _measure(word[:-1]) > 1 else word
