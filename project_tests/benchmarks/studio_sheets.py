"""The time from a click on a KPI to its marked cell on the screen, in 500,000-cell workbooks.

    python -m project_tests.benchmarks.studio_sheets

The workbooks are those of `sheets.py`. The first click is the first since the server started.
"""

import tempfile
from statistics import median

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


def clicks(studio, browser):
    """For each KPI, the milliseconds that pass, and those that the server and the page work."""
    page = browser.new_page(viewport={"width": 1440, "height": 900})
    meter = page.context.new_cdp_session(page)
    meter.send("Performance.enable", {"timeDomain": "threadTicks"})
    (server,) = (one for one in psutil.Process().children() if "studio" in one.cmdline())

    def worked():
        metrics = meter.send("Performance.getMetrics")["metrics"]
        (drawing,) = (one["value"] for one in metrics if one["name"] == "TaskDuration")
        return 1000 * (drawing + sum(server.cpu_times()[:2]))

    page.goto(f"{studio.url}/portfolio/big")
    page.locator(".pf-kpis").wait_for()
    for link in page.locator(".pf-kpis .tie").all():
        before = worked()
        yield link.evaluate(CLICK), worked() - before
        page.keyboard.press("Escape")
        page.locator(".pane").wait_for(state="detached")


def main():
    print("layout    cells  first ms  median ms  first CPU ms  median CPU ms")
    for layout, cells in ((wide, 1000), (wide, 500_000), (long, 500_000)):
        with tempfile.TemporaryDirectory() as home:
            Workspace(home).deal("big").ingest(Upload("big.xlsx", as_xlsx(layout(cells)[0])[0]))
            with serving(home) as studio, chromium() as browser:
                wall, cpu = zip(*clicks(studio, browser), strict=True)
        print(
            f"{layout.__name__:6} {cells:8,} {wall[0]:9.0f} {median(wall):10.0f} "
            f"{cpu[0]:13.0f} {median(cpu):14.0f}"
        )


if __name__ == "__main__":
    main()
