import shutil

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from project_tests.studio.serving import chromium, serving

expect.set_options(timeout=60_000)


@pytest.fixture(scope="session")
def studio(demo, tmp_path_factory):
    """A studio on a copy of the demo's workspace. Tests share it, so each adds its own things."""
    home = shutil.copytree(demo[0], tmp_path_factory.mktemp("studio") / "demo")
    with serving(home) as served:
        yield served


@pytest.fixture(scope="module")
def browser():
    """For one file only, as Playwright's event loop would break the tests that run their own."""
    if not shutil.which("chromium"):
        pytest.skip("needs chromium on PATH")
    with chromium() as running:
        yield running


@pytest.fixture
def page(browser, studio):
    """Fails its test on any error in the console, but for the studio's refusal of bad input."""
    context = browser.new_context(
        base_url=studio.url, viewport={"width": 1440, "height": 900}, reduced_motion="reduce"
    )
    opened, errors = context.new_page(), []
    opened.set_default_timeout(60_000)
    opened.on("console", lambda said: said.type == "error" and errors.append(said.text))
    opened.on("pageerror", lambda error: errors.append(str(error)))
    yield opened
    context.close()
    assert [error for error in errors if "status of 400" not in error] == []


@pytest.fixture
def accessible(page):
    """Asserts that axe finds nothing serious on the page as it stands, in light and in dark."""

    def check():
        only_colors = {"runOnly": ["color-contrast"]}
        for scheme, options in (("dark", only_colors), ("light", {})):
            page.emulate_media(color_scheme=scheme)
            found = Axe().run(page, options={"resultTypes": ["violations"], **options})
            assert [
                (scheme, one["id"], node["html"], node["failureSummary"])
                for one in found.response["violations"]
                for node in one["nodes"]
                if one["impact"] in ("serious", "critical")
            ] == []

    return check
