import os
import re
import shutil
import subprocess
import sys
from contextlib import closing, contextmanager
from datetime import UTC, datetime, timedelta
from http.client import HTTPConnection

import pytest

from benchmarks.browser import CHROMIUM, FLAGS
from phanloai.nightly.labelling import relabel
from phanloai.store.archive import open_archive, transaction
from phanloai.times import stamp
from phanloai.web.app import create_app
from phanloai.web.context import Context
from phanloai.web.guard import Guard

NEWEST = datetime(2026, 11, 7, 10, tzinfo=UTC)
OUTLETS = ("bao-sang.example", "tin-chieu.example", "nhat-bao.example")


def insert(database, title, text, **columns):
    columns = {"title": title, "source": "page", **columns}
    query = f"INSERT INTO articles ({', '.join(columns)}) VALUES ({', '.join('?' * len(columns))})"
    number = database.execute(query, list(columns.values())).lastrowid
    database.execute("INSERT INTO bodies VALUES (?, ?)", (number, text))
    return number


def fill(path, examples):
    """The sample, two articles to each moment. The outlet files every tenth under `xe`."""
    with open_archive(path, create=True) as database, transaction(database):
        for place, (text, topic) in enumerate(examples):
            title, lead, body = (part.strip() for part in re.split(r"\n+", text, maxsplit=2))
            moment, outlet = stamp(NEWEST - timedelta(hours=place // 2 * 7)), OUTLETS[place % 3]
            dates = {"published": moment, "added": moment}
            source = {"url": f"https://{outlet}/{place}", "outlet": outlet, "feed_topic": topic if place % 10 else "xe"}
            insert(database, title, body, lead=lead, **dates, **source)
    relabel(path)


@pytest.fixture(scope="session")
def filled(examples, tmp_path_factory):
    path = tmp_path_factory.mktemp("filled") / "archive.db"
    fill(path, examples)
    return path


@pytest.fixture
def archive(filled, tmp_path):
    return shutil.copy(filled, tmp_path / "archive.db")


@pytest.fixture
def database(archive):
    with open_archive(archive) as opened:
        yield opened


@pytest.fixture
def add(database):
    return lambda title, text="", **columns: insert(database, title, text, **columns)


@pytest.fixture
def client(archive):
    return create_app(Context(archive), Guard()).test_client()


@pytest.fixture(scope="session")
def students(sample):
    return sample.parents[1] / "docs" / "examples" / "students.csv"


def corrections(archive):
    with open_archive(archive) as database:
        return dict(map(tuple, database.execute("SELECT id, correction FROM articles WHERE correction IS NOT NULL")))


@contextmanager
def serving(*arguments, port=0):
    command = [sys.executable, "-m", "phanloai", "serve", "--port", str(port), *map(str, arguments)]
    with subprocess.Popen(command, stderr=subprocess.PIPE, encoding="utf-8") as process:
        try:
            yield next(found[0] for line in process.stderr if (found := re.search(r"http://[^/]+", line)))
        finally:
            process.terminate()


@pytest.fixture(scope="session")
def served_archive(filled, tmp_path_factory):
    return shutil.copy(filled, tmp_path_factory.mktemp("served") / "archive.db")


@pytest.fixture(scope="session")
def server(served_archive):
    """The address of the real command."""
    with serving("--db", served_archive) as address:
        for path in ("/?q=gia", "/articles/1"):  # so that no test's time limit includes compiling
            with closing(HTTPConnection(address.removeprefix("http://"))) as connection:
                connection.request("GET", path)
                connection.getresponse()
        yield address


@pytest.fixture(scope="module")
def browser():
    if CHROMIUM is None:
        missing = pytest.fail if os.environ.get("PHANLOAI_REQUIRE_SHARED") else pytest.skip
        missing("needs Chromium on PATH, such as Debian's package `chromium`")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM, args=FLAGS)


@pytest.fixture
def page(browser, server):
    """Fails the test on a script error, a refusal by the content policy, or a request to anywhere else."""
    faults = []
    with browser.new_context(base_url=server) as context:
        opened = context.new_page()
        opened.on("pageerror", lambda error: faults.append(error))
        opened.on("console", lambda message: message.type == "error" and faults.append(message.text))
        opened.on("request", lambda request: request.url.startswith(server) or faults.append(request.url))
        yield opened
    assert not faults
