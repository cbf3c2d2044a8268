"""Lists what a language's catalogue lacks, as TOML to fill in, and what it no longer needs.

Usage: python scripts/translations.py [LANGUAGE]
"""

import ast
import json
import sys
from collections.abc import Iterator
from functools import cache
from pathlib import Path

from metricparity.adapters import ADAPTERS
from metricparity.documenting.selection import Selection
from metricparity.reference.metrics import METRICS
from metricparity.render.pages.facts import Facts
from metricparity.render.pages.words import Words, catalogue, fixed_parts

ROOT = Path(__file__).parents[1]
PACKAGE = ROOT / "harness/metricparity"

_TEXT_ARGUMENT = {"say": 0, "reject_if": 2, "Rejects": 1, "Layer": 0, "preparing": 0}
"""The calls whose text can reach a page, each with the position of that text."""


@cache
def _nodes() -> list[ast.AST]:
    folders = ("render/pages", "adapters", "apis", "recipes", "running", "documenting")
    files = (file for folder in folders for file in sorted((PACKAGE / folder).rglob("*.py")))
    return [node for file in files for node in ast.walk(ast.parse(file.read_bytes()))]


def _in_the_source() -> Iterator[str]:
    for node in _nodes():
        if isinstance(node, ast.Call):
            position = _TEXT_ARGUMENT.get(ast.unparse(node.func).split(".")[-1], len(node.args))
            for argument in node.args[position : position + 1]:
                if isinstance(argument, ast.Constant):
                    yield str(argument.value)


def _in_the_records() -> Iterator[str]:
    for metric in METRICS.values():
        yield from (f"metric {metric.name}", metric.formula)
        yield from (*metric.takes.tasks, *metric.takes.predictions)
        for convention in metric.conventions:
            yield from (convention.summary, *convention.values.values())
            yield from (convention.default_rule, convention.applies_to)
            yield convention.open_values.description if convention.open_values else ""
    yield from (defect.title for adapter in ADAPTERS.values() for defect in adapter.defects)


def review(language: str, facts: Facts) -> tuple[list[str], list[str]]:
    """The missing English texts and the stale ones. `facts` has what only a run puts together."""
    words = Words(language)
    known = list(dict.fromkeys([*_in_the_records(), *_in_the_source()]))
    for english in known:
        words.plain(english)
    Selection().pages(facts, words)
    missing = dict.fromkeys(text for text in (*known, *sorted(words.untranslated)))
    constants = {n.value for n in _nodes() if isinstance(n, ast.Constant)}
    # A pattern stands as long as the source has each of its fixed parts.
    source = "\n".join(text for text in constants if isinstance(text, str))
    stale = [
        key
        for key in catalogue(language)
        if key not in words.used and key not in constants
        if not (key.startswith("~") and all(part in source for part in fixed_parts(key)))
    ]
    return [text for text in missing if text in words.untranslated], stale


def main() -> int:
    facts = Selection().read(ROOT / "reports/run.json.gz").pages
    assert facts
    missing, stale = review(sys.argv[1] if sys.argv[1:] else "zh", facts)
    for english in missing:
        print(f'{json.dumps(english, ensure_ascii=False)} = ""')
    for english in stale:
        print(f"# stale: {english}")
    return bool(missing or stale)


if __name__ == "__main__":
    sys.exit(main())
