"""Headless Firefox, which Playwright cannot drive as Debian builds it. Import `firefox`."""

import shutil
import socket

import pytest
from playground import PATIENCE

ENTER = "\ue007"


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
    # The browser's own requests go to a proxy that refuses them. The loopback never uses one.
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        proxy = {"type": 1, "socks": "127.0.0.1", "socks_port": deaf.getsockname()[1]}
        driver = marionette.Marionette(
            bin=program,
            port=port,
            headless=True,
            prefs={f"network.proxy.{name}": value for name, value in proxy.items()}
            | {"network.proxy.socks5_remote_dns": True},
            workspace=str(folder),
            gecko_log=str(folder),
        )
        driver.start_session()
        yield Firefox(driver)
        driver.cleanup()
