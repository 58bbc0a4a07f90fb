"""The built page in Chromium. A test is a long visit, as each start of Python takes seconds."""

import base64
import json
import os
import re
import zlib
from pathlib import Path

import pytest
from browser import browser, page_in  # noqa: F401
from playground import (
    HOMEWORK,
    Visitor,
    built_site,
    expect,
    own_host,
    plain_site,
    static_host,
    without,
)

from cilog.frontends.web.site import make_site

pytestmark = pytest.mark.thorough

RELEASED = Path(__file__).parents[2] / "released" / "playground.json"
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
def user(browser):  # noqa: F811
    with page_in(browser) as page:
        yield (visitor := Visitor(page))
    assert not visitor.faults


def demo(user):
    user.page.click("#demo")
    user.reads("Answer: psearch([[a]], [g, c, a]).")
    user.reads("Answer: psearch([[a]], [g, e, d, b, a]).")
    user.reads("Download both.html")
    expect(user.page.frame_locator("#picture").locator("body")).to_contain_text("breadth-first")
    assert user.page.get_attribute("#picture", "sandbox") == "allow-scripts"
    user.page.click("#show-program")
    user.sees("#standing", "✓ Loaded")
    with user.page.expect_download() as download:
        user.page.get_by_role("link", name="Download both.html").click()
    assert b"<svg" in download.value.path().read_bytes()


def explanations(user):
    user.enters("ask psearch([[a]], P).")
    user.replies("how")
    user.reads("1: choose(")
    user.replies("proof tree")
    user.page.locator(".proof").get_by_role("link", name="at dfs.cil").first.click()
    expect(user.page.locator("#menu")).to_have_value("dfs.cil")
    user.sees(".cm-activeLine", "add_to_frontier(")
    user.replies("ok")
    user.replies("more")
    user.enters("ask is_goal(a).")
    user.replies("why not")
    user.reads("cilog: whynot.")


def tables(user):
    user.enters("compare [breadth_first], [a]. programs.", "for a query to try")
    row = user.page.locator(".row", has_text="expanded").bounding_box()
    assert row["height"] < 30
    listed = user.page.locator(".hanging", has_text="STRIPS planning as path search")
    starts = listed.evaluate("""line => {
        const range = new Range(), text = line.firstChild;
        range.setStart(text, text.data.indexOf("STRIPS"));
        range.setEnd(text, text.length - 1);
        return [...range.getClientRects()].filter((box) => box.width > 20).map((box) => box.x);
    }""")
    assert len(starts) > 1 and max(starts) - min(starts) < 2


def editing(user):
    page = user.page
    user.chooses("add", "tiles")
    user.writes("% 😀 The cat's own.\ncolour(cat, red)\ncolour(b, blue).\n")
    user.sees("#problems", "a period is missing")
    page.click("#problems button")
    expect(page.locator("#problems li")).to_have_count(0)
    user.sees("#standing", "Not loaded")
    page.press("#editor", "Control+Enter")
    user.sees("#standing", "✓ Loaded")
    page.click("#editor")
    page.keyboard.press("Control+End")
    page.keyboard.type("red(X) <- colo")
    user.sees(".cm-tooltip-autocomplete", "colour")
    page.wait_for_timeout(200)  # CodeMirror ignores keys just after the list opens
    page.keyboard.press("Tab")
    page.keyboard.type("(X, red) &\nmsort([], []).")
    user.sees("#standing", "Edited since")
    assert user.downloads().endswith("blue).\nred(X) <- colour(X, red) &\n    msort([], []).")
    page.locator(".cm-line", has_text="msort").hover(position={"x": 70, "y": 10})
    user.sees(".help", "msort(+")
    page.click("#stale button")
    user.enters("ask red(X).", "Answer: red(cat).")
    user.chooses("rename", "my tiles")
    assert user.own_files() == ["my tiles.cil", "program.cil"]
    user.enters("load tiles.", "there is no file called 'tiles'")
    user.chooses("remove")
    assert user.own_files() == ["program.cil"]


def prolog(user):
    text = "% café\r\n:- op(700, xfx, likes).\r\nann likes tea.\r\nhi(X) :- read(X), X likes _.\r\n"
    file = {"name": "hi.pl", "mimeType": "text/plain", "buffer": text.encode("utf-16")}
    user.page.set_input_files("#chooser", file)
    user.sees("#editor", "% café")
    user.page.click("#load")
    user.enters("?- hi(Who).")
    user.sees("#prompt", "|:")
    user.enters("ann.", "Answer: hi(ann).")
    user.enters("how.", "hi(ann) :-")
    expect(user.page.locator("#problems li")).to_have_count(0)


def game(user):
    user.enters("clear. play hexapawn.")
    board = user.page.locator(".board").last
    board.get_by_role("button", name="b1: W").click()
    user.reads("I play ")
    user.page.press("#editor", "Escape")
    board.locator("button:enabled").first.wait_for()
    user.page.press("#input", "Escape")
    user.reads("You have left the game.")
    expect(user.page.locator(".board button:enabled")).to_have_count(0)


def stopping(user):
    user.page.select_option("#menu", "program.cil")
    user.writes(PROGRAM)
    user.page.click("#load")
    user.enters("ask markup(X).", "Answer: markup('<img src=x>').")
    assert user.page.locator("#transcript img").count() == 0
    user.writes(PROGRAM + "never(loaded")
    user.enters("bound none. tell kept(yes). ask flood(0).", "Earlier output is not kept")
    user.enters("tell late.")
    user.sees("#waiting", "tell late.")
    user.page.click("#stop")
    user.reads("Stopped. The knowledge base is kept.")
    user.reads("Dropped, not run: tell late.")
    assert len(user.page.text_content("#transcript")) < 250_000
    user.enters("ask kept(X) & markup(_).", "Answer: kept(yes)")
    user.sees("#standing", "Edited since")


def test_a_term_of_work_at_cilog_playground(user):
    with own_host(plain_site()) as address:
        workers = []
        user.page.on("worker", lambda worker: workers.append(worker))
        user.page.goto(address)
        for activity in (demo, explanations, tables, editing, prolog, game, stopping):
            activity(user)
        user.enters("ask deep.", "Answer: deep.")
        assert len(workers) == 1


def test_a_phone_at_a_static_host_that_has_lost_codemirror(user, tmp_path):
    page = user.page
    page.set_viewport_size({"width": 390, "height": 720})
    with static_host(without(plain_site(), "codemirror/"), tmp_path) as address:
        page.goto(address)
        user.reads("the editor is a plain one")
        user.writes("p(a)\np(b).\n")
        page.click("#load")
        page.get_by_role("link", name="program.cil:1:5").click()
        page.keyboard.type(".")
        expect(page.locator("#editor")).to_have_value("p(a).\np(b).\n")
        stopping(user)
        user.enters("load psearch. show psearch([[a]], P).")
        expect(page.frame_locator("#picture").locator("svg:visible").first).to_be_visible()
        assert page.locator("#picture").bounding_box()["height"] > 600
        assert page.evaluate("document.documentElement.scrollWidth") == 390


@pytest.mark.parametrize("lost", ["pyodide/pyodide.asm.wasm", "python.pack", "playground.json"])
def test_a_missing_file_is_named(user, lost):
    with own_host(without(plain_site(), lost)) as address:
        user.page.goto(address)
        user.sees("body", Path(lost).name)


def test_what_the_first_release_saved_and_linked_opens_whole(user):
    page, released = user.page, json.loads(RELEASED.read_bytes())
    with own_host(without(plain_site(), "pyodide/")) as address:
        page.goto(f"{address}NOTICES.txt")
        page.evaluate("saved => Object.assign(localStorage, saved)", released["storage"])
        page.goto(address)
        expect(page.locator("#menu")).to_have_value(released["open"])
        for name, text in released["texts"].items():
            page.select_option("#menu", name)
            assert user.downloads() == text
        for link, text in released["links"].items():
            page.goto("about:blank")
            page.goto(address + link)
            user.sees("#notice", "The link is open")
            assert user.downloads() == text

        page.goto(
            address + next(one for one, text in released["links"].items() if "second" in text)
        )
        page.get_by_role("button", name="Open link2.cil").click()
        assert user.downloads() == released["texts"]["link2.cil"]
        user.chooses("remove")
        page.reload()
        user.sees("#menu", "link3.cil")
        assert user.own_files() == ["link1.cil", "link3.cil", "program.cil"]
        assert page.evaluate("({...localStorage})").items() >= released["storage"].items()


def test_a_link_carries_a_prolog_file_and_a_bad_one_is_refused(user):
    page = user.page
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    with own_host(without(plain_site(), "pyodide/")) as address:
        page.goto(address)
        page.wait_for_selector(".cm-editor")
        user.chooses("add", "pets.pl")
        user.writes(PROGRAM)
        user.chooses("share")
        user.sees("#notice", "clipboard")
        link = page.evaluate("navigator.clipboard.readText()")
        user.chooses("remove")
        long = base64.urlsafe_b64encode(zlib.compress(b"%" * 2_000_000)).decode()
        bad = {link[:-9]: "damaged", f"{address}#v3=a": "newer", f"{address}#v1={long}": "MB"}
        for followed, reason in (bad | {link: "open as pets.pl"}).items():
            page.goto(followed)
            user.sees("#notice", reason)
        page.reload()
        assert user.downloads() == PROGRAM


def test_a_course_s_checks_give_the_grader_s_feedback(user, tmp_path):
    solution = (HOMEWORK / "solution.cil").read_text()
    with static_host(built_site(), tmp_path) as address:
        user.page.goto(address)
        user.page.wait_for_selector(".cm-editor")
        user.page.click("#check")
        user.reads("starter.cil: 0 of 10 points")
        user.reads("FAILED Termini (checks.cil:")
        user.writes("terminus(_) <- between(1, 1000000000000, N) & N < 0.\n" + solution)
        user.page.click("#check")
        user.reads("starter.cil: 8 of 10 points")
        user.reads("stopped at the time limit")


def test_a_site_with_no_bytecode_runs_on_what_a_stand_in_for_the_cdn_serves(user, monkeypatch):
    def from_npm(route):
        pattern = r".*/(?:npm/(.+)@[\d.]+|(pyodide)/v[\d.]+/full)/(.+)"
        parts = filter(None, re.fullmatch(pattern, route.request.url).groups())
        path = Path(os.environ["CILOG_PYODIDE"]).parent.joinpath(*parts)
        kind = "application/wasm" if path.suffix == ".wasm" else "text/javascript"
        route.fulfill(path=path, content_type=kind, headers={"Access-Control-Allow-Origin": "*"})

    built_site()
    monkeypatch.setattr("cilog.frontends.web.archive._compilers", lambda *_: ())
    user.page.context.route("https://cdn.jsdelivr.net/**", from_npm)
    with own_host(make_site()) as address:
        user.page.goto(address)
        user.page.wait_for_selector(".cm-editor")
        user.page.click("#load")
        user.enters("ask grandparent(ann, Who).", "Answer: grandparent(ann, cai).")
