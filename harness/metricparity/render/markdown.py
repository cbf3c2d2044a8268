"""Pieces of Markdown in which any text stays text."""

import re
from collections.abc import Iterable

from metricparity.render.text import harmless

_MARKUP = re.compile(r"[\\`*\[\]<>|&~$#!@]|(?<![A-Za-z0-9])_|_(?![A-Za-z0-9])|(?<=:)/|(?<=www)\.")


def escaped(text: str) -> str:
    """Text that stays text, on one line, in a paragraph or a table's cell."""
    coded = _MARKUP.sub(lambda match: f"&#{ord(match[0])};", " ".join(harmless(text).split()))
    # GitHub looks for mail addresses after it has decoded the entities, so an element parts them.
    return re.sub(r"&#64;(?=\w)", "<span>&#64;</span>", coded)


def code_span(text: str) -> str:
    text = " ".join(harmless(text).split())
    # Renderers disagree on pipes and backticks in a code span, so such text is not put in one.
    return escaped(text) if re.search(r"[`|]", text) or not text else f"`{text}`"


def code_block(code: str, language: str = "python") -> str:
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", code))])
    return f"{fence}{language}\n{harmless(code)}\n{fence}"


def table(head: Iterable[str], rows: Iterable[Iterable[object]]) -> str:
    cells = list(head)
    lines = [cells, ["---"] * len(cells), *rows]
    return "\n".join(f"| {' | '.join(map(str, line))} |" for line in lines)
