"""The page, in Chromium and Firefox."""

import pytest
from browser import browser, page  # noqa: F401
from firefox import firefox  # noqa: F401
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
    assert "Only 500 of the 559 nodes" in page.locator(".note").first.inner_text()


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


ROMANIA = "load romania.", "show search(astar, arad, P)."


def place(page, name):
    """Return the middle and the width of a node on the screen, once the camera is at rest."""
    page.wait_for_function("() => runs[0][0].camera.view === runs[0][0].camera.goal")
    box = page.locator(f".node:visible:has(title:text-is('{name}')) > rect").bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2, box["width"]


def test_the_wheel_zooms_about_the_pointer_and_a_drag_pans(page, tmp_path):
    visit(page, tmp_path, *ROMANIA)
    x, y, width = place(page, "fagaras")
    page.mouse.move(x, y)
    page.mouse.wheel(0, -120)
    page.wait_for_function("() => runs[0][0].camera.chosen")
    *middle, wider = place(page, "fagaras")
    assert middle == pytest.approx([x, y], abs=2)
    assert wider > 1.2 * width
    page.mouse.down()
    page.mouse.move(x + 80, y - 30, steps=4)
    page.mouse.up()
    page.mouse.move(x, y)
    assert place(page, "fagaras") == pytest.approx((x + 80, y - 30, wider), abs=2)
    page.keyboard.press("ArrowRight")
    assert place(page, "fagaras")[2] == pytest.approx(wider, abs=4)  # the reader's scale stays


def test_two_fingers_zoom_about_their_middle(page, tmp_path):
    page.set_viewport_size({"width": 390, "height": 720})
    visit(page, tmp_path, *DEMO[:2])
    x, y, width = place(page, "b")
    screen = page.context.new_cdp_session(page)

    def touch(kind, *reaches):
        points = [{"x": x + reach, "y": y, "id": n} for n, reach in enumerate(reaches)]
        screen.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})

    touch("touchStart", -30, 30)
    for reach in (40, 50, 60):
        touch("touchMove", -reach, reach)
    touch("touchEnd")
    page.wait_for_function("() => !runs[0][0].camera.pointers.size")
    assert place(page, "b") == pytest.approx((x, y, 2 * width), abs=4)


def test_keys_zoom_pan_fit_and_darken(page, tmp_path):
    visit(page, tmp_path, *ROMANIA)
    start = place(page, "sibiu")
    for key in "+++-":
        page.keyboard.press(key)
    x, y, width = place(page, "sibiu")
    assert width == pytest.approx(start[2] * 1.3**2, abs=2)
    page.keyboard.press("Shift+ArrowRight")
    assert place(page, "sibiu") == pytest.approx((x - 120, y, width), abs=2)
    assert page.inner_text("#count") == "Step 1 of 6"
    page.keyboard.press("z")
    assert place(page, "sibiu") == pytest.approx(start, abs=2)
    paper = "getComputedStyle(document.body).backgroundColor"
    assert page.evaluate(paper) == "rgb(255, 255, 255)"
    page.keyboard.press("d")
    assert page.evaluate(paper) == "rgb(22, 24, 28)"


def test_the_address_keeps_the_step(page, tmp_path):
    visit(page, tmp_path, *DEMO[:2])
    for key in ("Space", "PageDown", "ArrowDown"):
        page.keyboard.press(key)
    page.wait_for_url("**/run.html#step=4")
    page.reload()
    assert names(page) == ["d"]
    for wanted, step in [("2", 2), ("99", 10), ("0", 1), ("3", 3), ("x", 1)]:
        page.evaluate("step => { location.hash = `step=${step}` }", wanted)
        page.get_by_text(f"Step {step} of 10").wait_for()


def lit(page):
    """Return the nodes that have a light behind them."""
    return page.evaluate("""() => {
        const lights = [...document.querySelectorAll(".lit rect")].map((one) => one.getBBox());
        const isLit = ({ x, y }) => lights.some((at) => Math.hypot(at.x - x, at.y - y) < 3);
        return [...document.querySelectorAll(".node > rect")]
            .filter((one) => one.parentNode.style.display !== "none" && isLit(one.getBBox()))
            .map((one) => one.previousSibling.textContent).sort();
    }""")


def test_a_row_lights_its_path_under_the_pointer_or_the_keys(page, tmp_path):
    visit(page, tmp_path, *ROMANIA)
    page.keyboard.press("ArrowRight")
    assert lit(page) == []
    page.get_by_text("[oradea, sibiu, arad]").hover()
    assert (lit(page), page.locator(".lit polyline").count()) == (["arad", "oradea", "sibiu"], 2)
    page.mouse.move(5, 5)
    assert lit(page) == []
    page.keyboard.press("Tab")
    assert lit(page) == ["arad", "sibiu"]
    page.keyboard.press("ArrowDown")
    assert lit(page) == ["arad", "rimnicu_vilcea", "sibiu"]
    assert page.inner_text("#count") == "Step 2 of 6"
    page.keyboard.press("Escape")
    assert lit(page) == []


def test_two_runs_on_a_phone_each_show_their_tree_and_frontier(page, tmp_path):
    page.set_viewport_size({"width": 390, "height": 720})
    visit(page, tmp_path, *DEMO, runs=2)
    page.locator("#slider").fill("4")
    for run in page.locator(".run").all():
        frame, panel = (run.locator(part).bounding_box() for part in (".picture", ".text"))
        node, row = (run.locator(s).last.bounding_box() for s in (".node:visible", "tr"))
        assert frame["height"] > 200 and node["height"] > 20
        assert row["y"] + row["height"] <= panel["y"] + panel["height"] <= 720
    assert page.evaluate("document.documentElement.scrollWidth") == 390


@pytest.mark.parametrize("width", [1280, 500])  # the second is its narrowest window
def test_firefox(firefox, tmp_path, width):
    from marionette_driver.keys import Keys

    file, driver = tmp_path / "run.html", firefox.driver
    Screen().type(*ROMANIA, f"draw '{file.as_posix()}'.")
    driver.set_window_rect(width=width, height=800)
    driver.navigate(f"{file.as_uri()}#step=2")

    def shows(selector, name):
        return firefox.until(
            "[...document.querySelectorAll(arguments[0])].find(one => one.style.display !== 'none'"
            " && one.firstChild.textContent === arguments[1])",
            selector,
            name,
        )

    shows(".node.current", "sibiu")
    driver.actions.sequence("key", "keys").send_keys(Keys.ARROW_RIGHT).perform()
    firefox.until("location.hash === '#step=3'")
    shows(".node.current", "rimnicu_vilcea")
    mouse = driver.actions.sequence("pointer", "mouse", {"pointerType": "mouse"})
    mouse.pointer_move(0, 0, origin=firefox.find("tr.current")).perform()
    firefox.until("document.querySelectorAll('.lit rect').length === 3")
    firefox.find("#zoom").click()
    firefox.find("#zoom").click()
    driver.actions.sequence("key", "keys").send_keys(Keys.END).perform()
    firefox.find(".verdict", "pitesti, bucharest])")
    shows(".node.chosen", "bucharest")
    firefox.until(
        "(box => 0 < box.x && box.right < innerWidth && box.height > 20)"
        "(arguments[0].getBoundingClientRect())",
        shows(".node.chosen", "bucharest"),
    )
