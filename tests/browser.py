"""Headless Chromium for tests. Import `browser` and `page` as fixtures, or use `opened_page`."""

import os
import shutil
from contextlib import contextmanager
from urllib.parse import urlsplit

import pytest

LOCAL_SCHEMES = ("file", "data", "blob", "about")
LOOPBACK = ("127.0.0.1", "localhost", "::1")


def is_local(url):
    parts = urlsplit(url)
    return parts.scheme in LOCAL_SCHEMES or parts.hostname in LOOPBACK


@contextmanager
def chromium():
    """Start the system's Chromium, or skip the test with the reason."""
    api = pytest.importorskip("playwright.sync_api", reason="needs the `browser` extra")
    program = shutil.which("chromium")
    if program is None:
        pytest.skip("needs Chromium on the PATH (Debian's package is `chromium`)")
    is_root = hasattr(os, "geteuid") and os.geteuid() == 0  # its sandbox refuses to run as root
    with api.sync_playwright() as driver:
        started = driver.chromium.launch(executable_path=program, chromium_sandbox=not is_root)
        try:
            yield started
        finally:
            started.close()


@contextmanager
def page_in(started):
    """Open a page. A request that would leave this computer is blocked, and fails the test."""
    outside = []

    def block(route):
        outside.append(route.request.url)
        route.abort()

    with started.new_context(viewport={"width": 1280, "height": 720}) as context:
        context.route(lambda url: not is_local(url), block)
        yield context.new_page()
    assert not outside, f"the page asked for {outside}"


@contextmanager
def opened_page():
    """Open a page in a Chromium of its own."""
    with chromium() as started, page_in(started) as opened:
        yield opened


@pytest.fixture(scope="module")
def browser():
    with chromium() as started:
        yield started


@pytest.fixture
def page(browser):
    with page_in(browser) as opened:
        yield opened
