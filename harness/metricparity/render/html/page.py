"""Puts a sheet, the styles and the script into one page that needs nothing else."""

import base64
import gzip
import hashlib
import html
import json
import re
from collections.abc import Iterable, Mapping
from dataclasses import is_dataclass
from functools import lru_cache
from importlib.resources import files
from string import Template

from metricparity.render.html.heat import heat_map
from metricparity.render.html.sheet import Sheet
from metricparity.render.text import harmless

_STYLES = ("base.css", "overview.css", "cases.css", "detail.css", "figures.css")
_SCRIPTS = ("dom.js", "state.js", "figures.js", "detail.js", "overview.js", "cases.js", "main.js")
_PACKED = re.compile(r'(?<=type="application/gzip">)[^<]*')

_harmless = lru_cache(maxsize=2**14)(harmless)


def page(sheet: Sheet) -> str:
    style, script = (_assets(names) for names in (_STYLES, _SCRIPTS))
    policy = (
        f"default-src 'none'; script-src '{_digest(script)}'; style-src '{_digest(style)}'; "
        "img-src data:; base-uri 'none'; form-action 'none'; require-trusted-types-for 'script'"
    )
    rows = [vars(row) | {"detail": None} for row in sheet.rows]
    texts = {"title": sheet.title, "headline": sheet.headline, "lead": sheet.lead}
    return Template(_assets(["page.html"])).substitute(
        {name: html.escape(harmless(text)) for name, text in texts.items()},
        closing=html.escape(harmless(sheet.closing)),
        outcome="failed" if sheet.failed else "passed",
        policy=policy,
        style=style,
        script=script,
        sheet=_packed([vars(sheet) | {"rows": rows, "heat": heat_map(sheet)}]),
        details=_packed(row.detail for row in sheet.rows),
    )


def unpacked(text: str) -> str:
    """A page with its data in the clear. Builds of zlib pack the same data to other bytes."""
    return _PACKED.sub(lambda data: gzip.decompress(base64.b64decode(data[0])).decode(), text)


def _assets(names: Iterable[str]) -> str:
    folder = files(__package__) / "assets"
    return "\n".join((folder / name).read_text(encoding="utf-8") for name in names)


def _digest(text: str) -> str:
    return f"sha256-{base64.b64encode(hashlib.sha256(text.encode()).digest()).decode()}"


def _packed(documents: Iterable[object]) -> str:
    """A line of JSON for each. In base64, no text of a user's can end the element that holds it."""
    lines = "\n".join(
        json.dumps(_plain(each), ensure_ascii=False, allow_nan=False, separators=(",", ":"))
        for each in documents
    )
    packed = gzip.compress(lines.encode(errors="backslashreplace"), compresslevel=6, mtime=0)
    return base64.b64encode(packed).decode()


def _plain(item: object) -> object:
    if isinstance(item, str):
        return _harmless(item)
    if isinstance(item, list | tuple):
        return [_plain(part) for part in item]
    if item is None or isinstance(item, int | float):
        return item
    assert is_dataclass(item) or isinstance(item, Mapping)
    parts = item if isinstance(item, Mapping) else vars(item)
    return {name: _plain(part) for name, part in parts.items()}
