"""Debian's Firefox, driven by its own Marionette protocol. Playwright needs a build of its own."""

import json
import socket
import subprocess
from contextlib import contextmanager

from tests.support.checkout import clean_environment
from tests.support.waiting import eventually

PREFERENCES = {"marionette.port": 0, "network.dns.disabled": True, "network.proxy.type": 0}


class Firefox:
    def __init__(self, stream):
        self._stream = stream
        self._receive()  # its greeting
        self.call("NewSession")
        self.call("SetTimeouts", implicit=30_000)

    def _receive(self):
        length = b"".join(iter(lambda: self._stream.read(1) or b":", b":"))
        return json.loads(self._stream.read(int(length)))

    def call(self, command, **parameters):
        message = json.dumps([0, 1, f"WebDriver:{command}", parameters]).encode()
        self._stream.write(b"%d:%s" % (len(message), message))
        self._stream.flush()
        *_, error, result = self._receive()
        assert not error, error
        return result and result.get("value")

    def _find(self, selector):
        (element,) = self.call("FindElement", using="css selector", value=selector).values()
        return element

    def goto(self, url):
        self.call("Navigate", url=url)

    def click(self, selector):
        self.call("ElementClick", id=self._find(selector))

    def type(self, selector, text):
        self.call("ElementSendKeys", id=self._find(selector), text=text)

    def evaluate(self, expression):
        return self.call("ExecuteScript", script=f"return {expression}", args=[])


@contextmanager
def running_firefox(folder):
    folder.mkdir()
    lines = (f"user_pref({json.dumps(k)}, {json.dumps(v)});\n" for k, v in PREFERENCES.items())
    (folder / "user.js").write_text("".join(lines))
    command = ["firefox-esr", "--headless", "--marionette", "--no-remote", "--profile", folder]
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    with subprocess.Popen(command, env=clean_environment(folder / "home"), **quiet) as process:
        try:
            told = folder / "MarionetteActivePort"
            eventually(lambda: told.exists() and told.read_text())
            address = "127.0.0.1", int(told.read_text())
            with socket.create_connection(address, 120) as link, link.makefile("rwb") as stream:
                yield Firefox(stream)
        finally:
            process.terminate()
