"""The built page in Chromium, under a sub-path of a plain static host."""

import base64
import os
import threading
import zlib
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest
from browser import opened_page

from cilog.__main__ import main

PROGRAM = """\
% é <b>bold</b>
loop <- loop.
flood(N) <- write(N) & nl & M is N + 1 & flood(M).
markup('<img src=x>').
nest(0, z).
nest(N, s(X)) <- N > 0 & M is N - 1 & nest(M, X).
deep <- nest(50000, X) & nest(50000, Y) & X = Y.
"""


@pytest.fixture
def address(tmp_path):
    pyodide = os.environ.get("CILOG_PYODIDE")
    if not pyodide:
        pytest.skip("needs CILOG_PYODIDE, the folder of the npm package `pyodide`")
    assert main(["playground", "--build", str(tmp_path / "a" / "b"), "--pyodide", pyodide]) == 0
    host = partial(SimpleHTTPRequestHandler, directory=tmp_path)
    with ThreadingHTTPServer(("127.0.0.1", 0), host) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/a/b/"
        server.shutdown()


def expect(locator):
    from playwright.sync_api import expect

    return expect(locator)


def said(page, text):
    expect(page.locator("#transcript")).to_contain_text(text, timeout=60_000)


def enter(page, line, reply=None):
    page.fill("#input", line)
    page.press("#input", "Enter")
    if reply:
        said(page, reply)


def lecture(page):
    page.select_option("#menu", "psearch")
    page.click("#load")
    said(page, "CILOG theory psearch loaded.")
    enter(page, "ask psearch([[a]],X).", "Answer: psearch([[a]], [j, e, b, a]).")
    expect(page.locator("#prompt")).to_have_text("[ok,more,how,help]:")
    enter(page, "how.", "1: choose(")
    enter(page, "how 1.", "is a fact")
    enter(page, "load dfs.", "CILOG theory dfs loaded.")
    page.press("#input", "ArrowUp")
    page.press("#input", "ArrowUp")
    assert page.input_value("#input") == "how 1."


def picture(page):
    enter(page, "show psearch([[a]],X).")
    expect(page.frame_locator("#picture").locator("svg:visible").first).to_be_visible(
        timeout=30_000
    )
    frame = page.frame_locator("#picture")
    frame.get_by_role("button", name="Next").click()
    expect(frame.locator("body")).to_contain_text("Step 2 of")
    assert page.get_attribute("#picture", "sandbox") == "allow-scripts"
    page.click("#show-program")


def editing(page):
    page.select_option("#menu", "program")
    page.fill("#editor", "p(a).\np(b.\n")
    page.press("#editor", "Control+Enter")
    said(page, "program.cil:2:")
    expect(page.locator("#gutter mark")).to_have_text("2")
    page.fill("#editor", PROGRAM)
    page.click("#load")
    enter(page, "ask markup(X).", "Answer: markup('<img src=x>').")
    assert page.locator("#transcript img").count() == 0
    enter(page, "bound none. ask deep.", "Answer: deep.")


def stopping(page):
    page.fill("#editor", PROGRAM + "never(loaded")
    assert "could not go on" not in page.text_content("#transcript")
    enter(page, "tell kept(yes). ask flood(0).", "Earlier output is not kept")
    page.click("#stop")
    said(page, "Stopped.")
    assert len(page.text_content("#transcript")) < 250_000
    enter(page, "ask kept(X) & markup(_) & add_to_frontier([new], [old], F).", "[new, old]).")
    enter(page, "ask write(looping) & nl & loop.")
    expect(page.locator("#transcript .output").last).to_have_text("looping")
    page.keyboard.press("Escape")
    expect(page.locator("#status")).to_have_text("Starting Python…")


def reloading_and_links(page, address):
    page.fill("#editor", PROGRAM)
    page.reload()
    expect(page.locator("#editor")).to_have_value(PROGRAM)
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    page.click("#share")
    expect(page.locator("#notice")).to_contain_text("clipboard")
    link = page.evaluate("navigator.clipboard.readText()")
    digits = link.removeprefix(f"{address}#v1=")
    assert zlib.decompress(base64.urlsafe_b64decode(digits + "==")).decode() == PROGRAM

    page.fill("#editor", "mine.")
    too_long = base64.urlsafe_b64encode(zlib.compress(b"%" * 2_000_000)).decode()
    refusals = {link[:-9]: "damaged", f"{address}#v2=a": "newer", f"{address}#v1={too_long}": "MB"}
    for bad, reason in refusals.items():
        page.goto(bad)
        expect(page.locator("#notice")).to_contain_text(reason)
    page.goto("about:blank")
    page.goto(link)
    expect(page.locator("#editor")).to_have_value(PROGRAM)
    page.click("#load")
    said(page, "CILOG theory link1 loaded.")
    page.select_option("#menu", "program")
    expect(page.locator("#editor")).to_have_value("mine.")


def test_a_class_in_the_browser(address):
    """One visit, as each start of Python takes seconds."""
    with opened_page() as page:
        faults = []
        page.on("pageerror", lambda fault: faults.append(fault))
        page.goto(address)
        lecture(page)
        picture(page)
        editing(page)
        stopping(page)
        reloading_and_links(page, address)
        assert not faults
