"""Opens a page in headless Chromium and acts on it as a person would.

Usage: browse.py PAGE.html <STEPS.json. Each step is ["key", NAME], ["click", SELECTOR, PART] (how
far across the element, from 0 to 1), ["ask", EXPRESSION], ["open", PAGE.html] or
["photograph", FILE.png]. Prints one JSON object: the `answers`, the `requests` that pages made, and
their `errors`.
"""

import base64
import json
import os
import subprocess
import sys
import tempfile

FLAGS = """--headless --disable-gpu --disable-dev-shm-usage --no-first-run
    --disable-background-networking --disable-component-update --hide-scrollbars
    --force-prefers-reduced-motion --remote-debugging-pipe""".split()
FLAGS.append("--host-resolver-rules=MAP * ~NOTFOUND")
if os.geteuid() == 0:
    FLAGS.append("--no-sandbox")  # Chromium has no sandbox for root, and must be told so.


class Browser:
    """Speaks the DevTools protocol, which Chromium reads from descriptor 3 and writes to 4."""

    def __init__(self, profile):
        line = 'exec chromium "$@" 3<&0 4>&1 </dev/null >/dev/null 2>&1'
        self.process = subprocess.Popen(
            ["sh", "-c", line, "sh", *FLAGS, "--user-data-dir=" + profile],
            stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=0)
        self.unread, self.calls, self.session, self.loaded = b"", 0, {}, False
        self.seen = {"answers": [], "requests": [], "errors": []}
        target = self.call("Target.createTarget", url="about:blank")
        self.session = self.call("Target.attachToTarget", flatten=True, **target)
        for domain in "Page", "Network", "Runtime", "Log":
            self.call(domain + ".enable")
        self.call("Emulation.setDeviceMetricsOverride", width=1200, height=800,
                  deviceScaleFactor=1, mobile=False)

    def receive(self):
        while b"\0" not in self.unread:
            self.unread += self.process.stdout.read(1 << 16) or sys.exit("Chromium has ended")
        text, self.unread = self.unread.split(b"\0", 1)
        message = json.loads(text)
        event, details = message.get("method"), message.get("params")
        if event == "Network.requestWillBeSent":
            self.seen["requests"].append(details["request"]["url"])
        elif event in ("Runtime.exceptionThrown", "Log.entryAdded"):
            self.seen["errors"].append(json.dumps(details))
        elif event == "Page.loadEventFired":
            self.loaded = True
        return message

    def call(self, method, **params):
        self.calls += 1
        message = {"id": self.calls, "method": method, "params": params, **self.session}
        self.process.stdin.write(json.dumps(message).encode() + b"\0")
        while (reply := self.receive()).get("id") != self.calls:
            pass
        return reply["result"] if "result" in reply else sys.exit(str(reply))

    def evaluate(self, expression):
        reply = self.call("Runtime.evaluate", expression=expression, returnByValue=True,
                          awaitPromise=True)
        return sys.exit(str(reply)) if "exceptionDetails" in reply else reply["result"].get("value")

    def open(self, path):
        self.loaded = False
        self.call("Page.navigate", url="file://" + os.path.abspath(path))
        while not self.loaded:
            self.receive()

    def ask(self, expression):
        self.seen["answers"].append(self.evaluate(expression))

    def key(self, name):
        for kind in "keyDown", "keyUp":
            self.call("Input.dispatchKeyEvent", type=kind, key=name)

    def click(self, selector, part=0.5):
        box = self.evaluate(
            f"document.querySelector({json.dumps(selector)}).getBoundingClientRect().toJSON()")
        for kind in "mousePressed", "mouseReleased":
            self.call("Input.dispatchMouseEvent", type=kind, button="left", clickCount=1,
                      x=box["x"] + part * box["width"], y=box["y"] + box["height"] / 2)

    def photograph(self, path):
        clip = {"x": 0, "y": 0, "width": 1200, "scale": 1,
                "height": self.evaluate("document.body.offsetHeight")}
        picture = self.call("Page.captureScreenshot", clip=clip, captureBeyondViewport=True)
        with open(path, "wb") as file:
            file.write(base64.b64decode(picture["data"]))

    def close(self):
        self.session = {}
        self.call("Browser.close")
        self.process.wait()


def main():
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as profile:
        browser = Browser(profile)
        try:
            for action, *arguments in [["open", sys.argv[1]], *json.load(sys.stdin)]:
                getattr(browser, action)(*arguments)
        finally:
            browser.close()
    print(json.dumps(browser.seen))


main()
