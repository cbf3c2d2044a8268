"""Reads pages back as a reader's tools would."""

import math
import re
from dataclasses import dataclass

from markdown_it import MarkdownIt

from tests.support import ROOT

MARKDOWN = MarkdownIt("commonmark").enable("table")
_NUMBER = re.compile(r"(-?\d+\.?\d*(?:e[-+]?\d+)?)")


@dataclass(frozen=True)
class Snippet:
    release: str
    body: str
    output: str


def committed():
    folder = ROOT / "reports"
    files = sorted(folder.glob("*/**/*.md"))
    return {f.relative_to(folder).as_posix(): f.read_text(encoding="utf-8") for f in files}


def snippets(page):
    fences = [token for token in MARKDOWN.parse(page) if token.type == "fence"]
    for number, fence in enumerate(fences):
        if fence.info == "python":
            heading, body = fence.content.split("\n", 1)
            library, version = re.match(r"# (\S+) ([\w.]+)", heading, re.ASCII).groups()
            yield Snippet(f"{library}-{version}", body, fences[number + 1].content.strip())


def reads_alike(one, other):
    """Equal, but for spacing and the last digits, which differ between processors."""
    parts = [_NUMBER.split(text) for text in (one, other)]
    return len(parts[0]) == len(parts[1]) and all(
        math.isclose(float(a), float(b), rel_tol=2e-5, abs_tol=1e-7)
        if index % 2
        else "".join(a.split()) == "".join(b.split())
        for index, (a, b) in enumerate(zip(*parts, strict=True))
    )
