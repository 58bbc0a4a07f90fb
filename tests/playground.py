"""A built playground on two kinds of host, and a visitor to it in Chromium."""

import json
import os
import threading
from contextlib import contextmanager
from functools import cache, partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest

from cilog.frontends.web.course import Exercise, course_files
from cilog.frontends.web.server import open_server
from cilog.frontends.web.site import MANIFEST, make_site, write_site

HOMEWORK = Path(__file__).parents[1] / "docs" / "homework"
PATIENCE = 90_000  # milliseconds


@cache
def built_site():
    pyodide = os.environ.get("CILOG_PYODIDE")
    if not pyodide:
        pytest.skip("needs CILOG_PYODIDE, the npm package `pyodide`, with CodeMirror beside it")
    exercise = Exercise(HOMEWORK / "starter.cil", HOMEWORK / "checks.cil")
    return make_site(Path(pyodide), pytest.fail, course_files([], [exercise]))


@contextmanager
def serving(server):
    with server:
        threading.Thread(target=server.serve_forever, args=[0.05], daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}/"
        finally:
            server.shutdown()


def own_host(site):
    """Serve a site as `cilog playground` does."""
    return serving(open_server(site, 0))


@contextmanager
def static_host(site, folder):
    """Serve a site under a sub-path, with no special headers."""
    write_site(site, folder / "a" / "b")
    host = partial(SimpleHTTPRequestHandler, directory=folder)
    with serving(ThreadingHTTPServer(("127.0.0.1", 0), host)) as address:
        yield f"{address}a/b/"


def plain_site():
    """Return the site with no course."""
    manifest = json.loads(built_site()[MANIFEST])
    manifest["programs"] = [one for one in manifest["programs"] if "topic" in one]
    return built_site() | {MANIFEST: json.dumps(manifest).encode()}


def without(site, *prefixes):
    return {name: content for name, content in site.items() if not name.startswith(prefixes)}


def expect(locator):
    from playwright.sync_api import expect

    expect.set_options(timeout=PATIENCE)
    return expect(locator)


class Visitor:
    def __init__(self, page):
        self.page = page
        self.faults = []
        page.set_default_timeout(PATIENCE)
        page.on("pageerror", lambda fault: self.faults.append(fault))

    def sees(self, selector, text):
        expect(self.page.locator(selector)).to_contain_text(text)

    def reads(self, text):
        self.sees("#transcript", text)

    def enters(self, line, reply=None):
        self.page.fill("#input", line)
        self.page.press("#input", "Enter")
        if reply:
            self.reads(reply)

    def replies(self, label):
        self.page.locator("#replies").get_by_role("button", name=label, exact=True).click()

    def writes(self, text):
        self.page.click("#editor")
        self.page.keyboard.press("Control+a")
        self.page.keyboard.insert_text(text)

    def chooses(self, action, typed=""):
        """Pick from the File menu, and agree to what is asked."""
        accept = lambda dialog: dialog.accept(typed)  # noqa: E731
        self.page.on("dialog", accept)
        self.page.click("#file-menu summary")
        self.page.click(f"#{action}")
        self.page.remove_listener("dialog", accept)

    def downloads(self):
        """Return the text of the open file."""
        with self.page.expect_download() as download:
            self.chooses("download")
        return download.value.path().read_bytes().decode()

    def own_files(self):
        return self.page.locator("#menu optgroup[label=yours] option").all_text_contents()
