"""The built site, served from a sub-path, and a real Chromium to read it."""

import json
import shutil
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.checkout import program
from tests.site.browser import firefox, pyodide
from tests.site.browser.pages import FIGURES, KEEP_ONLY, SETTLE

PATIENCE = 90_000  # Milliseconds to wait for a condition, on a busy machine.
expect.set_options(timeout=PATIENCE)


class QuietHandler(SimpleHTTPRequestHandler):
    def log_message(self, *args):
        pass


class OpenHandler(QuietHandler):
    """Lets any site read its files, as the official distribution's server does."""

    def end_headers(self):
        self.send_header("Access-Control-Allow-Origin", "*")
        super().end_headers()


@contextmanager
def serving(handler, directory):
    handler = partial(handler, directory=directory)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/"
        server.shutdown()


@pytest.fixture(scope="session")
def address(site):
    with serving(QuietHandler, site.parent) as top:
        yield f"{top}{site.name}/"


@pytest.fixture(scope="session")
def runnable(site, tmp_path_factory):
    """The addresses of the site as BOOK_PYODIDE would build it, and of that Pyodide."""
    copy = shutil.copytree(site, tmp_path_factory.mktemp("runnable") / "book")
    path = copy / "_static/run/settings.json"
    with (
        serving(OpenHandler, pyodide.distribution()) as runtime,
        serving(QuietHandler, copy.parent) as top,
    ):
        path.write_text(json.dumps(json.loads(path.read_text()) | {"pyodide": runtime}))
        yield f"{top}book/", runtime


@pytest.fixture(scope="module")
def browser():
    chromium = program("chromium")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture
def visit(browser, address):
    """Open a page. The test fails on any console error or outside request."""
    contexts, faults = [], []

    def open_page(name, base=address, query="", formulas=True, also=(), **options):
        contexts.append(browser.new_context(**options))
        page = contexts[-1].new_page()
        page.set_default_timeout(PATIENCE)
        page.loaded, page.faults = [], faults

        def refuse(route):
            faults.append(f"outside request: {route.request.url}")
            route.abort()

        page.route(lambda url: not url.startswith((base, *also)), refuse)
        if (
            not formulas
        ):  # Typesetting is most of the time that a chapter takes to load.
            page.route("**/mathjax/*.js*", lambda route: route.fulfill(body=""))
        page.on("request", lambda request: page.loaded.append(request.url))
        page.on("pageerror", faults.append)
        page.on("console", lambda m: m.type == "error" and faults.append(m.text))
        page.goto(f"{base}{name}.html{query}")
        if options.get("java_script_enabled", True):
            page.evaluate(SETTLE)
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert not faults


@pytest.fixture
def open_page(visit, runnable):
    """Open a page whose Run buttons work."""
    base, runtime = runnable
    return lambda name, **options: visit(
        name, base, formulas=False, also=[runtime, "data:", "blob:"], **options
    )


@pytest.fixture(scope="module")
def tab(tmp_path_factory, address):
    profile = tmp_path_factory.mktemp("firefox")
    with firefox.launch(program("firefox-esr"), profile, address) as tab:
        yield tab


@pytest.fixture
def play(visit):
    """Open the page of a live figure, without typesetting its formulas."""

    def open_figure(kind, **options):
        page = visit(FIGURES[kind], formulas=False, **options)
        page.evaluate(KEEP_ONLY % kind)
        return page

    return open_figure
