"""Small real runs, and a headless Chromium that fails a test for any error or request."""

import shutil

import pytest
from playwright.sync_api import sync_playwright

import metricparity

CASES = [
    "precision/scores-5x3",
    "confusion_matrix/by-truth",
    "confusion_matrix/one-hot-truth",
    "roc_curve/three-rows",
    "r2/inexact-constant",
    "r2/small-targets",
    "dice/boolean-masks",
    "mae/weighted-outputs",
]


@pytest.fixture(scope="package")
def record():
    return metricparity.run(lib=["scikit-learn", "mindspore", "tensorflow"], case=CASES)


@pytest.fixture(scope="package")
def browser():
    found = next(filter(None, map(shutil.which, ("chromium", "chromium-browser"))), None)
    if not found:
        pytest.skip("no chromium is on PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=found, args=["--disable-gpu"])


@pytest.fixture
def visit(browser, tmp_path):
    trouble, contexts = [], []

    def visit(html, address="", **options):
        path = tmp_path / f"{len(contexts)}.html"
        path.write_text(html, encoding="utf-8")
        contexts.append(
            browser.new_context(
                offline=True, permissions=["clipboard-read", "clipboard-write"], **options
            )
        )
        page = contexts[-1].new_page()
        page.on("console", lambda message: trouble.append(message.text))
        page.on("pageerror", trouble.append)
        page.on("request", lambda r: r.url.startswith(path.as_uri()) or trouble.append(r.url))
        page.goto(f"{path.as_uri()}#{address}")
        page.wait_for_selector("main:not([aria-busy])")
        return page

    yield visit
    for context in contexts:
        context.close()
    assert trouble == []
