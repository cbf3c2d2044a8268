import re
import tomllib
from string import Formatter

from metricparity.render.pages.words import Words, catalogue
from scripts.translations import PACKAGE, review
from tests.documenting.reading import MARKDOWN, committed


def test_no_translation_is_missing_or_stale(documented):
    assert review("zh", documented.pages) == ([], []), "see scripts/translations.py"


def test_changed_english_is_missing():
    words = Words("zh")
    assert words.tell("Each row counts once.") == "每个样本只计一次。"
    for changed in ("Each row counts twice.", "take the root from the mean", "X rejects it: why"):
        words.tell(changed)
    assert words.untranslated == {"Each row counts twice.", "take the root from the mean", "why"}


def test_text_that_a_run_puts_together_is_translated_in_its_parts():
    words = Words("zh")
    assert words.tell("F1 cannot be given a=1 or b=2") == "F1 无法设置为 a=1 或 b=2"
    assert words.tell("F1 rejects it: it needs two rows") == "F1 不接受该输入（至少需要两个样本）"  # noqa: RUF001


def test_a_translation_keeps_the_slots_and_the_code_of_its_english():
    def kept(text):
        slots = {name for _, name, _, _ in Formatter().parse(text) if name}
        return slots, set(re.findall(r"`[^`]+`|\]\([^)]+\)", text))

    entries = catalogue("zh")
    assert [english for english, own in entries.items() if kept(english) != kept(own)] == []
    assert [english for english, own in entries.items() if english.strip() and not own] == []


def test_no_text_has_two_translations():
    files = (PACKAGE / "render/pages/zh").glob("*.toml")
    assert sum(len(tomllib.loads(f.read_text("utf-8"))) for f in files) == len(catalogue("zh"))


def test_the_chinese_pages_use_the_fields_terms_and_hold_no_english_prose():
    pages = {name: page for name, page in committed().items() if name.startswith("zh/")}
    whole = "".join(pages.values())
    assert all(t in whole for t in ("准确率", "精确率", "召回率", "宏平均", "微平均", "混淆矩阵"))
    for name, page in pages.items():
        prose = re.sub(r"(?s)<code.*?</code>|<!--.*?-->|<[^>]+>", "\n", MARKDOWN.render(page))
        assert not re.findall(r"[a-z]{2,} [a-z]{2,} [a-z]{2,}", prose), name
