"""The playground's time from Python being ready to the first answer, in headless Chromium.

python -m benchmarks.playground SITE...     # folders from `cilog playground --build --pyodide`
"""

import shutil
import sys
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from importlib import import_module
from pathlib import Path
from typing import Any

ROUNDS = 3
# Stands between any build's worker and Pyodide, to note when Python is ready.
WRAPPER = """
import { loadPyodide as load } from "./pyodide.js?itself";
export async function loadPyodide(options) {
  const python = await load(options);
  new BroadcastChannel("ready").postMessage(Date.now());
  return python;
}"""
WATCHER = """
new BroadcastChannel("ready").onmessage = ({ data }) => (window.ready = data);
new MutationObserver(() => {
  if (document.querySelector("#transcript .answer")) window.answered ??= Date.now();
}).observe(document, { childList: true, subtree: true });"""


class Host(SimpleHTTPRequestHandler):
    def do_GET(self) -> None:
        if not self.path.endswith("/pyodide.js"):
            return super().do_GET()
        self.send_response(200)
        self.send_header("Content-Type", "text/javascript")
        self.end_headers()
        self.wfile.write(WRAPPER.encode())
        return None

    def log_message(self, format: str, *arguments: Any) -> None:
        """Keep no log."""


def first_answer(browser: Any, site: Path) -> float:
    """Return the seconds that a first visit takes, with its query typed ahead."""
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Host, directory=str(site))) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        with browser.new_context() as context:
            page = context.new_page()
            page.add_init_script(WATCHER)
            page.goto(f"http://127.0.0.1:{server.server_port}/")
            page.wait_for_selector("#menu option", state="attached")
            page.fill("#input", "load psearch. ask psearch([[a]], X).")
            page.press("#input", "Enter")
            page.wait_for_function("window.answered", timeout=120_000)
            milliseconds: float = page.evaluate("answered - ready")
        server.shutdown()
    return milliseconds / 1000


def main(sites: list[Path]) -> None:
    with import_module("playwright.sync_api").sync_playwright() as driver:
        browser = driver.chromium.launch(executable_path=shutil.which("chromium"))
        rounds = [[first_answer(browser, site) for site in sites] for _ in range(ROUNDS)]
    best = [min(times) for times in zip(*rounds, strict=True)]
    for site, seconds in zip(sites, best, strict=True):
        print(f"{site}: {seconds:.2f} s, {seconds / best[0]:.2f} of the first")


if __name__ == "__main__":
    main([Path(name) for name in sys.argv[1:]])
