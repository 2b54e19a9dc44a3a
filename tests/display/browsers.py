"""Chromium and Firefox behind one interface, on a machine with no math font."""

import json
import os
import re
import shutil
import subprocess
from base64 import b64decode
from contextlib import contextmanager
from itertools import count
from pathlib import Path

import matplotlib
import pytest
from playwright.sync_api import sync_playwright
from websockets.sync.client import connect


def without_math_fonts(folder):
    """An environment in which fontconfig finds one text font."""
    shutil.copy(Path(matplotlib.get_data_path(), "fonts/ttf/DejaVuSans.ttf"), folder)
    settings = folder / "fonts.conf"
    settings.write_text(f"<fontconfig><dir>{folder}</dir><cachedir>{folder}</cachedir></fontconfig>")
    return {**os.environ, "FONTCONFIG_FILE": str(settings)}


@contextmanager
def launched_chromium(environment=None):
    program = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
    if not program:
        (pytest.fail if os.environ.get("CI_REQUIRES_BROWSER") else pytest.skip)("Chromium is not on PATH")
    with sync_playwright() as playwright:
        flags = ["--disable-background-networking", "--disable-component-update"]
        yield playwright.chromium.launch(executable_path=program, args=flags, env=environment)


class Chromium:
    def __init__(self, page):
        self.page, self.evaluate, self.screenshot = page, page.evaluate, page.screenshot

    def open(self, file, width, height=600):
        self.page.set_viewport_size({"width": width, "height": height})
        self.page.goto(file.as_uri())


class Firefox:
    """Over WebDriver BiDi, since Playwright drives only its own build."""

    def __init__(self, socket):
        self.socket, self.ids = socket, count()
        self.send("session.new", capabilities={})
        self.tab = self.send("browsingContext.create", type="tab")["context"]

    def send(self, method, **params):
        self.socket.send(json.dumps({"id": next(self.ids), "method": method, "params": params}))
        answer = json.loads(self.socket.recv(timeout=120))
        assert answer["type"] == "success", answer
        return answer["result"]

    def open(self, file, width, height=600):
        self.send(
            "browsingContext.setViewport", context=self.tab, viewport={"width": width, "height": height}
        )
        self.send("browsingContext.navigate", context=self.tab, url=file.as_uri(), wait="complete")

    def evaluate(self, script):
        script = f"Promise.resolve({script}).then(value => JSON.stringify(value ?? null))"
        answer = self.send(
            "script.evaluate", expression=script, target={"context": self.tab}, awaitPromise=True
        )
        return json.loads(answer["result"]["value"])

    def screenshot(self):
        return b64decode(self.send("browsingContext.captureScreenshot", context=self.tab)["data"])


@contextmanager
def chromium(folder):
    with launched_chromium(without_math_fonts(folder)) as browser:
        yield Chromium(browser.new_page())


@contextmanager
def firefox(folder):
    program = shutil.which("firefox-esr") or shutil.which("firefox") or pytest.skip("Firefox is not on PATH")
    words = [program, "--headless", "--offline", "--profile", folder, "--remote-debugging-port", "0"]
    environment = {**without_math_fonts(folder), "HOME": str(folder)}
    with subprocess.Popen(
        words, env=environment, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True
    ) as process:
        try:
            address = next(found[0] for line in process.stderr if (found := re.search(r"ws://\S+", line)))
            with connect(f"{address}/session", proxy=None, max_size=None) as socket:
                yield Firefox(socket)
        finally:
            process.terminate()
