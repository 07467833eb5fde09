"""Just enough of the WebDriver protocol to drive a headless Chromium."""

import json
import os
import re
import subprocess
from contextlib import contextmanager
from http.client import HTTPConnection

FLAGS = [
    "--headless",
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    *(["--no-sandbox"] if hasattr(os, "geteuid") and os.geteuid() == 0 else []),
]


class Browser:
    def __init__(self, port, chromium):
        self._port, self._session = port, ""
        options = {
            "goog:chromeOptions": {"binary": chromium, "args": FLAGS},
            "goog:loggingPrefs": {"browser": "ALL", "performance": "ALL"},
        }
        self._session = "/" + self.send("", capabilities={"alwaysMatch": options})["sessionId"]

    def send(self, path, method="POST", **body):
        connection = HTTPConnection("127.0.0.1", self._port, timeout=120)
        connection.request(method, f"/session{self._session}{path}", json.dumps(body))
        response = connection.getresponse()
        value = json.load(response)["value"]
        connection.close()
        assert response.status == 200, value
        return value

    def open(self, path, width):
        screen = {"width": width, "height": 900, "deviceScaleFactor": 1, "mobile": False}
        self.send("/goog/cdp/execute", cmd="Emulation.setDeviceMetricsOverride", params=screen)
        self.requests()
        self.send("/url", url=path.as_uri())

    def evaluate(self, script):
        return self.send("/execute/sync", script=script, args=[])

    def console(self):
        return self.send("/se/log", type="browser")

    def requests(self):
        """The addresses that were asked for since the last call."""
        log = self.send("/se/log", type="performance")
        events = (json.loads(entry["message"])["message"] for entry in log)
        sent = (event for event in events if event["method"] == "Network.requestWillBeSent")
        return [event["params"]["request"]["url"] for event in sent]


@contextmanager
def started(chromium, chromedriver):
    with subprocess.Popen([chromedriver, "--port=0"], stdout=subprocess.PIPE, text=True) as driver:
        try:
            ports = (re.search(r"successfully on port (\d+)", line) for line in driver.stdout)
            browser = Browser(int(next(filter(None, ports))[1]), chromium)
            try:
                yield browser
            finally:
                browser.send("", "DELETE")
        finally:
            driver.terminate()
