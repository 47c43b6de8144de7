"""Tests that need other programs. PARLOUR names the binary; the default is the debug build."""

import os
import shutil
import signal
import subprocess
from pathlib import Path

import pytest
from playwright.sync_api import sync_playwright

ROOT = Path(__file__).resolve().parents[4]
PROGRAM = Path(os.environ.get("PARLOUR", ROOT / "target/debug/parlour")).resolve()
QUIET = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-quic",
]


@pytest.fixture(scope="session")
def parlour(tmp_path_factory):
    """Runs the binary in a folder, and returns what it printed."""
    cache = tmp_path_factory.mktemp("cache")

    def run(folder, *arguments, code=0):
        environment = {**os.environ, "PARLOUR_CACHE": str(cache)}
        done = subprocess.run(
            [PROGRAM, *arguments],
            cwd=folder,
            env=environment,
            capture_output=True,
            text=True,
            check=False,
        )
        assert done.returncode == code, done.stderr
        return done.stdout

    return run


@pytest.fixture
def start(tmp_path):
    """Starts a command that runs on. It must end at Ctrl-C, if it has not before."""
    children = []

    def begin(*arguments):
        environment = {**os.environ, "PARLOUR_CACHE": ""}
        pipe = subprocess.PIPE
        children.append(
            subprocess.Popen(
                [PROGRAM, *arguments], cwd=tmp_path, env=environment, stdout=pipe, text=True
            )
        )
        return children[-1]

    yield begin
    for child in children:
        child.send_signal(signal.SIGINT)
    assert all(child.wait(10) in (0, 130) for child in children)


@pytest.fixture(scope="session")
def browser():
    program = os.environ.get("CHROMIUM") or shutil.which("chromium")
    assert program, "install Chromium, or name it in CHROMIUM"
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=QUIET)


@pytest.fixture
def page(browser):
    """A page that fails its test if it meets an error, raises an alert or asks another server."""
    page = browser.new_page(viewport={"width": 1100, "height": 800})
    faults = []
    page.on("pageerror", faults.append)
    page.on("dialog", faults.append)
    page.on("console", lambda message: faults.append(message.text))

    def watch(request):
        is_own = page.url.startswith("http") and request.url.split("/")[2] == page.url.split("/")[2]
        if not (request.is_navigation_request() or is_own):
            faults.append(request.url)

    page.on("request", watch)
    yield page
    page.close()
    assert faults == []
