"""Times the HTML report in headless Chromium: a saved run as it is, and grown to 50,000 results.

It needs `chromium` on PATH, and Playwright. Usage: python benchmarks/html_report.py [RUN.json]
"""

import math
import shutil
import statistics
import sys
import tempfile
import time
from pathlib import Path

from playwright.sync_api import Browser, sync_playwright

from metricparity.gate.saved import read_record
from metricparity.record import RunRecord
from metricparity.render.reports import report_of

ROUNDS = 5
LARGE = 50_000

# Each figure ends after the frame that shows the outcome. `open` starts with the navigation.
TIMER = """
const frame = () => new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
const shown = async (selector) => {
  while (!document.querySelector(selector)) await frame();
  await frame();
  return performance.now();
};
const timed = async (act, selector) => {
  const start = performance.now();
  act();
  return (await shown(selector)) - start;
};
const click = (selector) => () => document.querySelector(selector).click();
const search = (value) => () =>
  Object.assign(document.getElementById("q"), { value }).dispatchEvent(new Event("input"));
window.figures = (async () => ({
  open: await shown("main:not([aria-busy])"),
  "first cell": await timed(click(".cell"), "dialog[open]"),
  close: await timed(click("#close"), "dialog:not([open])"),
  search: await timed(search("e"), ".cell"),
  filter: await timed(click("#verdict button"), ".cell"),
  "next cell": await timed(click(".cell"), "dialog[open]"),
}))();
"""


def grown(record: RunRecord) -> RunRecord:
    copies = range(math.ceil(LARGE / len(record.results)))
    cases = [c.model_copy(update={"id": f"{c.id}-{n}"}) for n in copies for c in record.cases]
    results = [
        r.model_copy(update={"case": f"{r.case}-{n}"}) for n in copies for r in record.results
    ]
    return record.model_copy(update={"cases": cases, "results": results})


def visit(browser: Browser, path: Path) -> dict[str, float]:
    with browser.new_context(viewport={"width": 1440, "height": 900}) as context:
        page = context.new_page()
        page.add_init_script(f"{{{TIMER}}}")
        page.goto(path.as_uri())
        figures: dict[str, float] = page.evaluate("window.figures")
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
        times = [each[name] for each in rounds]
        print(f"  {name:<12}{statistics.median(times):5.0f} ms median, {max(times):5.0f} at most")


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
