"""The built page in Firefox."""

import pytest
from firefox import ENTER, firefox  # noqa: F401
from playground import built_site, own_host, static_host

# ruff: noqa: F811

pytestmark = pytest.mark.thorough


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
