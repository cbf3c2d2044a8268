"""The words of a page, in one language.

A language is a folder of TOML files that map the English text to its translation. English that
changes is therefore missing from them, which `untranslated` notes and a test refuses.
"""

import re
import tomllib
from collections.abc import Iterable, Mapping
from functools import cache
from pathlib import Path

from metricparity.render.markdown import code_span, escaped

ENGLISH = "en"
LANGUAGES = (
    ENGLISH,
    *sorted({path.parent.name for path in Path(__file__).parent.glob("*/*.toml")}),
)

_SLOT = re.compile(r"\\\{(\w+)\\\}")


@cache
def catalogue(language: str) -> Mapping[str, str]:
    files = sorted((Path(__file__).parent / language).glob("*.toml"))
    return {k: v for file in files for k, v in tomllib.loads(file.read_text("utf-8")).items()}


def fixed_parts(pattern: str) -> list[str]:
    """A key that starts with ~ is a pattern, for text that is put together during a run."""
    return re.split(r"\{\w+\}", pattern[1:])


def _group(slot: re.Match[str]) -> str:
    """Code is one word, so that a pattern cannot pass off a sentence as translated."""
    return f"(?P<{slot[1]}>.+)" if slot[1] in ("text", "alternatives") else rf"(?P<{slot[1]}>\S+)"


@cache
def _patterns(language: str) -> list[tuple[re.Pattern[str], str]]:
    """The most specific first."""
    keys = (key for key in catalogue(language) if key.startswith("~"))
    return [
        (re.compile(_SLOT.sub(_group, re.escape(key[1:]))), key)
        for key in sorted(keys, key=lambda key: -sum(map(len, fixed_parts(key))))
    ]


class Words:
    def __init__(self, language: str = ENGLISH) -> None:
        self.language = language
        self.used: set[str] = set()
        self.untranslated: set[str] = set()

    def say(self, english: str, /, **parts: object) -> str:
        """One of the pages' own phrases. It is Markdown, and so are its parts."""
        return self.plain(english).format(**parts)

    def tell(self, english: str) -> str:
        """Text from the record or the catalogue of conventions, in which only `code` is markup."""
        pieces = re.split(r"`([^`]+)`", self.plain(english))
        return "".join(
            code_span(piece) if number % 2 else _spaced(piece)
            for number, piece in enumerate(pieces)
        )

    def plain(self, english: str) -> str:
        if self.language == ENGLISH or not english:
            return english
        entries = catalogue(self.language)
        if english in entries:
            self.used.add(english)
            return entries[english]
        for pattern, key in _patterns(self.language):
            if match := pattern.fullmatch(english):
                self.used.add(key)
                return entries[key].format(**self._slots(match.groupdict()))
        self.untranslated.add(english)
        return english

    def _slots(self, found: Mapping[str, str]) -> dict[str, str]:
        """A slot holds code, unless its name says that it holds `text` or `alternatives`."""
        slots = dict(found)
        if "text" in slots:
            slots["text"] = self.plain(slots["text"])
        if "alternatives" in slots:
            slots["alternatives"] = self.say(" or ").join(slots["alternatives"].split(" or "))
        return slots

    def listed(self, items: Iterable[str]) -> str:
        return self.say(", ").join(items)

    def sentences(self, *parts: str) -> str:
        return self.say(" ").join(filter(None, parts))


def _spaced(piece: str) -> str:
    """Escaped, with the spaces that part it from code on either side."""
    return re.sub(r"(?s)\S(?:.*\S)?", lambda text: escaped(text[0]), re.sub(r"\s+", " ", piece))
