"""The time from a click on a KPI to its marked cell on the screen, in 500,000-cell workbooks.

    python -m project_tests.benchmarks.studio_sheets

The workbooks are those of `sheets.py`. The first click is the first since the server started.
"""

import statistics
import tempfile

import psutil

from project_tests.benchmarks.sheets import as_xlsx, long, wide
from project_tests.studio.serving import chromium, serving
from tieout import Workspace
from tieout.domain.deals import Upload

CLICK = """link => new Promise(done => {
  const started = performance.now();
  const look = () => document.querySelector(".sheet mark")
    ? setTimeout(() => done(performance.now() - started))
    : requestAnimationFrame(look);
  link.click();
  requestAnimationFrame(look);
})"""


def cpu():
    """Of the server and the browser, in milliseconds."""
    return 1000 * sum(sum(one.cpu_times()[:2]) for one in psutil.Process().children(True))


def main():
    print("layout    cells  first ms  median ms  CPU ms a click")
    for layout, cells in ((wide, 1000), (wide, 500_000), (long, 500_000)):
        with tempfile.TemporaryDirectory() as home:
            Workspace(home).deal("big").ingest(Upload("big.xlsx", as_xlsx(layout(cells)[0])[0]))
            with serving(home) as studio, chromium() as browser:
                page = browser.new_page(viewport={"width": 1440, "height": 900})
                page.goto(f"{studio.url}/portfolio/big")
                page.locator(".pf-kpis").wait_for()
                times, before = [], cpu()
                # Each has other cells, so none is answered from the page's memory.
                for link in page.locator(".pf-kpis .tie").all():
                    times.append(link.evaluate(CLICK))
                    page.keyboard.press("Escape")
                    page.locator(".pane").wait_for(state="detached")
                spent = (cpu() - before) / len(times)
        middle = statistics.median(times)
        print(f"{layout.__name__:6} {cells:8,} {times[0]:9.0f} {middle:10.0f} {spent:15.0f}")


if __name__ == "__main__":
    main()
