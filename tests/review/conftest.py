"""Headless Chromium, and `synet review` in a process of its own, on the miniature run."""

import os
import shutil
import signal
import subprocess
import sys

import pytest
from playwright.sync_api import expect, sync_playwright

from ..curation.conftest import project, run, senses  # noqa: F401
from ..engines.conftest import meilisearch  # noqa: F401

expect.set_options(timeout=20_000)


@pytest.fixture(scope="module")
def browser():
    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    if chromium is None:
        (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)("no chromium on the PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=["--disable-gpu", "--disable-quic"])


@pytest.fixture
def serve():
    servers = []

    def start(project, *options, port=0):  # noqa: F811
        command = [sys.executable, "-m", "synet", "review", project.folder, "--port", str(port), *options]
        servers.append(server := subprocess.Popen(command, stdout=subprocess.PIPE, text=True))
        server.address = server.stdout.readline().strip()
        return server

    yield start
    for server in servers:
        server.send_signal(signal.SIGCONT)
        server.terminate()
        server.communicate()


@pytest.fixture
def visit(browser):
    """Open a tab. The test fails if a script throws, opens an alert, or asks another site for anything."""
    faults = []
    with browser.new_context() as context:

        def open_tab(server, place=""):
            page, site = context.new_page(), server.address.partition("#")[0]
            page.on("pageerror", faults.append)
            page.on("dialog", lambda dialog: faults.append(dialog) if dialog.type != "beforeunload" else None)
            page.on("request", lambda request: faults.append(request) if site not in request.url else None)
            page.goto(server.address + place)
            page.locator("main .verdict, main .empty, main .page").first.wait_for()
            return page

        yield open_tab
    assert faults == []
