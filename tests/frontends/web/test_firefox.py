"""The built page in Firefox, which Playwright cannot drive as Debian builds it."""

import shutil
import socket

import pytest
from playground import PATIENCE, built_site, own_host, static_host

pytestmark = pytest.mark.thorough

ENTER = "\ue007"
# The browser's own requests go to a proxy that is not there. The loopback never uses one.
OFFLINE = {
    "network.proxy.type": 1,
    "network.proxy.socks": "127.0.0.1",
    "network.proxy.socks_port": 9,
}


class Firefox:
    def __init__(self, driver):
        self.driver = driver

    def until(self, script, *arguments):
        from marionette_driver import Wait

        return Wait(self.driver, timeout=PATIENCE / 1000).until(
            lambda driver: driver.execute_script(f"return {script}", arguments),
            message=f"{script} {arguments}",
        )

    def find(self, selector, text=""):
        return self.until(
            "[...document.querySelectorAll(arguments[0])].findLast("
            "one => one.checkVisibility() && !one.disabled "
            "&& one.textContent.includes(arguments[1]))",
            selector,
            text,
        )

    def enters(self, line, reply):
        self.find("#input").send_keys(line + ENTER)
        self.find("#transcript", reply)


@pytest.fixture(scope="module")
def firefox(tmp_path_factory):
    marionette = pytest.importorskip("marionette_driver.marionette", reason="needs `browser`")
    program = shutil.which("firefox-esr") or shutil.which("firefox")
    if program is None:
        pytest.skip("needs Firefox on the PATH (Debian's package is `firefox-esr`)")
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    folder = tmp_path_factory.mktemp("firefox")
    driver = marionette.Marionette(
        bin=program,
        port=port,
        headless=True,
        prefs=OFFLINE,
        workspace=str(folder),
        gecko_log=str(folder),
    )
    driver.start_session()
    yield Firefox(driver)
    driver.cleanup()


@pytest.mark.parametrize(("width", "is_isolated"), [(1280, True), (390, False)])
def test_a_visit(firefox, tmp_path, width, is_isolated):
    with own_host(built_site()) if is_isolated else static_host(built_site(), tmp_path) as address:
        firefox.driver.set_window_rect(width=width, height=800)
        firefox.driver.navigate(address)
        assert firefox.until("innerWidth") <= max(width, 500)  # its narrowest window
        firefox.find(".cm-content").send_keys("pet(rex)" + ENTER)
        firefox.find("#problems button").click()
        firefox.find("#load").click()
        firefox.find("#standing", "✓ Loaded")
        firefox.enters("ask pet(X).", "Answer: pet(rex).")
        firefox.find("#replies button", "proof tree").click()
        firefox.find(".proof a", "starter.cil:")
        firefox.enters("ask write(busy) & nl & between(1, 1000000000000, N) & N < 0.", "busy\n")
        firefox.find("#stop").click()
        firefox.find("#transcript", "Stopped.")
        firefox.enters("ask pet(X) & numlist(1, 50000, _) & X = tom.", "No. ")
        firefox.find("#check").click()
        firefox.find("#transcript", "0 of 10 points")
        firefox.enters("play tictactoe.", "Your moves")
        firefox.find(".board button").click()
        firefox.find("#transcript", "I play 5.")
        firefox.find("#demo").click()
        firefox.until("document.querySelector('.download') !== null")  # hidden, on a phone
        firefox.driver.switch_to_frame(firefox.find("#picture[srcdoc]"))
        firefox.find("svg")
        firefox.driver.switch_to_frame()
