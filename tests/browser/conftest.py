import os
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.browser.staff import Staff
from tests.live_server import LiveServer
from tests.smtp_server import SmtpServer

expect.set_options(timeout=30_000)


@pytest.fixture(scope="package")
def browser():
    # The shell takes half the CPU time of the whole browser.
    installed = shutil.which("chromium-headless-shell") or shutil.which("chromium")
    program = os.environ.get("CHROMIUM") or installed
    if not program:
        pytest.skip("Browser tests need Chromium: put it on PATH, or name it in CHROMIUM.")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program)


@pytest.fixture(scope="package")
def mailbox():
    with SmtpServer() as running:
        yield running


@pytest.fixture(scope="package")
def server(tmp_path_factory, mailbox):
    """One server for all browser tests, so a test must not assume that it is empty."""
    with LiveServer(tmp_path_factory.mktemp("server"), AMPARO_MAIL_URL=mailbox.url) as running:
        yield running


@pytest.fixture(scope="package")
def staff(browser, server):
    return Staff(browser, server)


@pytest.fixture(autouse=True)
def close_pages(browser):
    yield
    for context in browser.contexts:
        context.close()
