"""Times the HTML report in headless Chromium: a saved run as it is, and grown to 50,000 results.

It needs `chromium` on PATH, and Playwright. Usage: python benchmarks/html_report.py [RUN.json]
"""

import math
import shutil
import statistics
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import psutil
from playwright.sync_api import Browser, sync_playwright

from metricparity.gate.saved import read_record
from metricparity.record import RunRecord
from metricparity.render.reports import report_of

ROUNDS = 5
LARGE = 50_000

# Resolves after the frame that shows the outcome.
SHOWN = """async (selector) => {
  const frame = () => new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
  while (!document.querySelector(selector)) await frame();
  await frame();
}"""


def grown(record: RunRecord) -> RunRecord:
    copies = range(math.ceil(LARGE / len(record.results)))
    cases = [c.model_copy(update={"id": f"{c.id}-{n}"}) for n in copies for c in record.cases]
    results = [
        r.model_copy(update={"case": f"{r.case}-{n}"}) for n in copies for r in record.results
    ]
    return record.model_copy(update={"cases": cases, "results": results})


def browser_cpu() -> float:
    """Of all Chromium's processes. Unlike the clock, it says something on a busy machine."""
    spent = 0.0
    for child in psutil.Process().children(recursive=True):
        with suppress(psutil.NoSuchProcess):
            spent += sum(child.cpu_times()[:4]) * ("chrom" in child.name())
    return spent


def visit(browser: Browser, path: Path) -> dict[str, tuple[float, float]]:
    """For each step, the seconds on the clock and of CPU."""
    with browser.new_context(viewport={"width": 1440, "height": 900}) as context:
        page = context.new_page()
        steps = {
            "open": (lambda: page.goto(path.as_uri()), "main:not([aria-busy])"),
            "first cell": (lambda: page.dispatch_event(".cell", "click"), "dialog[open]"),
            "close": (lambda: page.dispatch_event("#close", "click"), "dialog:not([open])"),
            "search": (lambda: page.fill("#q", "e"), ".cell"),
            "filter": (lambda: page.dispatch_event("#verdict button", "click"), ".cell"),
        }
        page.wait_for_timeout(1000)  # A new window has work of its own to finish.
        figures = {}
        for name, (act, outcome) in steps.items():
            cpu, start = browser_cpu(), time.perf_counter()
            act()
            page.evaluate(SHOWN, outcome)
            figures[name] = time.perf_counter() - start, browser_cpu() - cpu
        return figures


def measure(browser: Browser, record: RunRecord, path: Path) -> None:
    start = time.process_time()
    size = path.write_bytes(report_of(record).html().encode())
    print(
        f"{len(record.cases):,} cases, {len(record.results):,} results: {size / 1e6:.2f} MB, "
        f"written in {time.process_time() - start:.1f} s of CPU"
    )
    rounds = [visit(browser, path) for _ in range(ROUNDS)]
    for name in rounds[0]:
        clock, cpu = (statistics.median(each[name][n] for each in rounds) for n in (0, 1))
        print(f"  {name:<12}{clock:5.2f} s, {cpu:5.2f} s of CPU")


def main() -> None:
    default = Path(__file__).parents[1] / "reports/run.json.gz"
    record = read_record(Path(sys.argv[1]) if sys.argv[1:] else default)
    with sync_playwright() as playwright, tempfile.TemporaryDirectory() as folder:
        browser = playwright.chromium.launch(
            executable_path=shutil.which("chromium"), args=["--disable-gpu"]
        )
        for each in (record, grown(record)):
            measure(browser, each, Path(folder) / "matrix.html")


if __name__ == "__main__":
    main()
