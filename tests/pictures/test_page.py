"""The page, in Chromium."""

import pytest
from browser import browser, page  # noqa: F401
from transcripts import Screen

# ruff: noqa: F811

pytestmark = pytest.mark.thorough

DEMO = "load psearch.", "show psearch([[a]], X).", "load dfs.", "show psearch([[a]], X)."


def visit(page, folder, *lines, runs=1):
    """Open the page of some commands. Return what it requests, and any errors, as they come."""
    file, events = folder / "run.html", []
    Screen().type(*lines, f"draw '{file.as_posix()}', {runs}.")
    page.on("request", lambda request: request.url == file.as_uri() or events.append(request.url))
    for kind in ("pageerror", "console", "dialog"):
        page.on(kind, lambda event: events.append(event))
    page.goto(file.as_uri())
    return events


def names(page, mark="current"):
    return page.locator(f".node.{mark}:visible > title").all_text_contents()


def test_breadth_first_and_depth_first_step_together(page, tmp_path):
    events, seen = visit(page, tmp_path, *DEMO, runs=2), []
    for _ in range(5):
        seen.append("".join(names(page)))
        page.keyboard.press("ArrowRight")
    assert seen == ["aa", "bb", "cd", "dh", "ei"]
    page.keyboard.press("ArrowLeft")
    assert names(page) == ["e", "i"]
    assert "[i, d, b, a]" in page.locator("tr.current").last.inner_text()
    page.keyboard.press("End")
    assert names(page, "chosen") == list("abej") * 2
    assert page.locator("h1 small").all_inner_texts() == ["ends at step 10", "ends at step 7"]
    assert not events


def test_the_buttons_and_the_slider_agree_with_the_keys(page, tmp_path):
    visit(page, tmp_path, *DEMO[:2])
    page.locator("#slider").fill("4")
    assert names(page) == ["d"]
    page.keyboard.press("ArrowRight")
    assert names(page) == ["e"]
    for button, wanted in [("back", "d"), ("first", "a"), ("back", "a"), ("next", "b")]:
        page.click(f"#{button}")
        assert names(page) == [wanted]
    assert page.inner_text("#count") == "Step 2 of 10"


def test_the_searches_of_one_query_follow_each_other(page, tmp_path):
    query = "show search(breadth_first, e, _) & search(depth_first, b, _)."
    visit(page, tmp_path, "load psearch.", query)
    assert page.locator("h1:visible").inner_text().strip() == "breadth_first from e"
    page.keyboard.press("End")
    assert page.locator("h1:visible").inner_text().strip() == "depth_first from b"


def test_a_large_picture_scrolls_to_the_step(page, tmp_path):
    program = "tell neighbors(N, [A, B]) <- A is 2 * N & B is A + 1.", "tell is_goal(280)."
    visit(page, tmp_path, *program, "show search(breadth_first, 1, P).")
    page.locator("#slider").fill("127")
    page.wait_for_function("() => runs[0][0].camera.view === runs[0][0].camera.goal")
    node, frame = (
        page.locator(s).bounding_box() for s in (".node.current:visible", ".picture:visible")
    )
    assert frame["x"] <= node["x"] <= frame["x"] + frame["width"]
    assert "Only 400 of the 559 nodes" in page.locator(".note").first.inner_text()


def test_names_stay_text(page, tmp_path):
    name = "'</pre></title><script>alert(1)</script><img src=\"x\">'"
    events = visit(
        page,
        tmp_path,
        f"tell is_goal({name}).",
        "tell neighbors(_, []).",
        f"show search(astar, {name}, P).",
    )
    assert name in page.inner_text("tr.current")
    assert name in page.inner_text("h1")
    assert (page.locator("script").count(), page.locator("img").count(), events) == (1, 0, [])
