"""Drives a headless Chromium through ChromeDriver's WebDriver protocol."""

import http.client
import json
import os
import re
import shutil
import subprocess
from contextlib import contextmanager

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
DRIVER = shutil.which("chromedriver")
FLAGS = [
    *"--headless --disable-gpu --disable-lcd-text --disable-quic --no-first-run".split(),
    *"--disable-background-networking --disable-component-update --disable-sync".split(),
    # Chromium refuses to start its sandbox as root.
    *(["--no-sandbox"] if hasattr(os, "geteuid") and os.geteuid() == 0 else []),
]
TAB, ENTER, ESCAPE = "\ue004", "\ue007", "\ue00c"
END, HOME, LEFT, UP, RIGHT, DOWN = "\ue010\ue011\ue012\ue013\ue014\ue015"


class Browser:
    def __init__(self, port, profile):
        self._connection = http.client.HTTPConnection("127.0.0.1", port, timeout=60)
        self._session = "/session"
        options = {"binary": CHROMIUM, "args": [*FLAGS, f"--user-data-dir={profile}"]}
        wanted = {"goog:chromeOptions": options, "goog:loggingPrefs": {"browser": "ALL"}}
        self._session += "/" + self._send("", {"capabilities": {"alwaysMatch": wanted}})["sessionId"]

    def _send(self, path, body, method="POST"):
        self._connection.request(method, self._session + path, json.dumps(body))
        response = self._connection.getresponse()
        value = json.load(response)["value"]
        assert response.status == 200, value["message"]
        return value

    def devtools(self, command, **parameters):
        return self._send("/goog/cdp/execute", {"cmd": command, "params": parameters})

    def open(self, url, scheme="light", width=1366, height=768):
        self._send("/url", {"url": "about:blank"})
        self.devtools(
            "Emulation.setDeviceMetricsOverride", width=width, height=height, deviceScaleFactor=1, mobile=False
        )
        self.devtools("Emulation.setEmulatedMedia", features=[{"name": "prefers-color-scheme", "value": scheme}])
        self._send("/url", {"url": url})

    def evaluate(self, expression, *arguments):
        return self._send("/execute/sync", {"script": f"return {expression}", "args": arguments})

    def texts(self, selector):
        return self.evaluate("[...document.querySelectorAll(arguments[0])].map(each => each.textContent)", selector)

    def click(self, selector, text=""):
        """With the mouse, on the first such element that has the text."""
        search = "[...document.querySelectorAll(arguments[0])].find(each => each.textContent.includes(arguments[1]))"
        [element] = self.evaluate(search, selector, text).values()
        self._send(f"/element/{element}/click", {})

    def press(self, keys):
        strokes = [{"type": kind, "value": key} for key in keys for kind in ("keyDown", "keyUp")]
        self._send("/actions", {"actions": [{"type": "key", "id": "keyboard", "actions": strokes}]})

    def complaints(self):
        """What the console has had since the last call: uncaught errors, and what the page's policy blocked."""
        return [entry["message"] for entry in self._send("/se/log", {"type": "browser"})]

    def close(self):
        self._send("", {}, "DELETE")
        self._connection.close()


@contextmanager
def running(profile):
    with subprocess.Popen([DRIVER, "--port=0"], stdout=subprocess.PIPE, text=True) as driver:
        try:
            ports = (re.search(r"successfully on port (\d+)", line) for line in driver.stdout)
            browser = Browser(int(next(filter(None, ports))[1]), profile)
            try:
                yield browser
            finally:
                browser.close()
        finally:
            driver.terminate()
