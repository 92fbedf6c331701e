"""The workbench's page in real Chromium."""

import shutil
from urllib.parse import quote

import pytest
from playwright.sync_api import expect, sync_playwright

from helpers.workbench import serving

expect.set_options(timeout=60_000)


@pytest.fixture(scope="package")
def home():
    with serving() as server:
        yield f"http://127.0.0.1:{server.port}/"


@pytest.fixture(scope="package")
def chromium():
    """It lasts for this folder only, since Playwright's event loop would get in the way of other tests."""
    # The headless shell draws pages as Chromium does, but has no window to build: it is three times as quick.
    program = shutil.which("chromium-headless-shell") or shutil.which("chromium")
    with sync_playwright() as playwright, playwright.chromium.launch(executable_path=program) as browser:
        yield browser


@pytest.fixture
def visit(home, chromium):
    """Opens a position. The page must raise no error, and ask no other address for anything."""
    faults = []

    def opened(position, **options):
        page = chromium.new_page(**options)  # with storage of its own
        page.on("pageerror", lambda error: faults.append(error))
        page.on(
            "request", lambda sent: sent.url.removeprefix("blob:").startswith(home) or faults.append(sent)
        )
        page.goto(f"{home}#position={quote(position)}")
        page.wait_for_selector(".spot", state="attached")
        return page

    yield opened
    for context in chromium.contexts:
        context.close()
    assert not faults
