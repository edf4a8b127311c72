import socket
import threading
from contextlib import ExitStack, closing, suppress
from http.client import HTTPConnection

import pytest
from click.testing import CliRunner
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from lxml import html

from phanloai.cli import main
from phanloai.limits import CONNECTIONS, REQUEST_BYTES
from phanloai.store.archive import transaction, working_on
from phanloai.web.app import create_app
from phanloai.web.context import Context
from phanloai.web.guard import WRONG_PASSWORDS, Guard

MARKUP = "\"'><img src=x> {{ 7 * 7 }}"
PASSWORD = "mật khẩu dài"


def status(server, method, path, headers=None, body=None):
    with closing(HTTPConnection(server.removeprefix("http://"), timeout=20)) as connection:
        connection.request(method, path, body, headers or {})
        return connection.getresponse().status


@pytest.mark.parametrize(
    ("arguments", "advice"),
    [
        (["--host", "0.0.0.0"], "PHANLOAI_PASSWORD"),
        (["--allow-host", "tin.example"], "PHANLOAI_PASSWORD"),
        (["--password", "short"], "too short"),
        (["--model", "missing.model"], "missing.model"),
    ],
)
def test_it_refuses_to_start(arguments, advice, tmp_path):
    result = CliRunner(env={"PHANLOAI_PASSWORD": None}).invoke(main, ["serve", "--db", tmp_path / "a.db", *arguments])
    assert result.exit_code == 2
    assert advice in result.stderr


def test_a_taken_port_gets_advice(archive):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        result = CliRunner().invoke(main, ["serve", "--db", archive, "--port", taken.getsockname()[1]])
    assert result.exit_code == 2
    assert "another --port" in result.stderr


def test_foreign_hosts_are_refused(client):
    for host in ("localhost:8000", "127.0.0.1", "[::1]:8000"):
        assert client.get("/", headers={"Host": host}).status_code == 200
    for host in ("other.example", "localhost.other.example", "other.example@localhost", "192.0.2.1"):
        assert client.get("/", headers={"Host": host}).status_code == 400


@pytest.mark.parametrize(
    "headers",
    [
        {"Sec-Fetch-Site": "cross-site"},
        {"Sec-Fetch-Site": "same-site"},
        {"Origin": "http://localhost:9000"},
        {"Origin": "null"},
        {"Referer": "https://other.example/localhost"},
    ],
)
def test_cross_site_writes_are_refused(client, headers):
    assert client.post("/articles/2/topic", data={"topic": "xe"}, headers=headers).status_code == 403
    assert client.get("/api/articles/2").json["correction"] is None
    assert client.post("/articles/2/topic", data={"topic": "xe"}, headers={"Origin": "http://localhost"}).location


def test_the_password_guards_everything(archive):
    client = create_app(Context(archive), Guard("0.0.0.0", PASSWORD, ["tin.example"])).test_client()
    for path in ("/", "/api/articles", "/static/room.js", "/nowhere"):
        assert client.get(path).headers["WWW-Authenticate"].startswith("Basic")
    for host, expected in (("tin.example", 200), ("192.0.2.1:8000", 200), ("other.example", 400)):
        assert client.get("/", auth=("an", PASSWORD), headers={"Host": host}).status_code == expected
    bearer = f"Bearer {PASSWORD}".encode().decode("latin-1")
    assert client.get("/api/topics", headers={"Authorization": bearer}).status_code == 200
    guesses = [client.get("/", auth=("an", "wrong")).status_code for _ in range(2 * WRONG_PASSWORDS + 1)]
    assert set(guesses) == {401, 429}


def test_stored_text_stays_text(client, add):
    columns = dict.fromkeys(("lead", "outlet", "note", "predicted", "feed_topic"), MARKUP)
    number = add(MARKUP, f"Giá vàng {MARKUP} tăng", url="javascript:alert(1)", source="feed", confidence=0.1, **columns)
    client.post("/topics", data={"name": MARKUP})
    pages = [client.get(path) for path in ("/", f"/articles/{number}", "/review", "/topics", f"/?q={MARKUP}")]
    for response in (*pages, client.post("/try", data={"text": f"</textarea>Giá vàng {MARKUP}"})):
        tree = html.fromstring(response.text)
        assert MARKUP in tree.text_content()
        assert not tree.xpath("//img | //a[starts-with(@href, 'javascript')]")


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture], max_examples=60)
@given(st.lists(st.sampled_from([*'"*()^:-+,\0', " NEAR", " OR ", "title:", "giá"]) | st.text(max_size=3)).map("".join))
def test_nothing_typed_is_search_syntax(client, typed):
    assert client.get("/", query_string={"q": typed}).status_code == 200


def test_an_oversized_request_is_refused_before_its_body(server, client):
    assert status(server, "POST", "/api/classify", {"Content-Length": REQUEST_BYTES + 1}) == 413
    waiting = {"Content-Length": REQUEST_BYTES + 1, "Expect": "100-continue"}
    assert status(server, "POST", "/api/classify", waiting) == 413
    assert status(server, "POST", "/api/classify", body=b" " * (2 * REQUEST_BYTES)) == 413
    assert client.post("/api/classify", json={"texts": [""] * 50_001}).status_code == 413


@pytest.mark.parametrize("trickle", [b"", b" "])
def test_stalled_uploads_keep_nobody_out(server, trickle):
    host, port = server.removeprefix("http://").split(":")
    done = threading.Event()
    with ExitStack() as stack:
        uploads = [stack.enter_context(socket.create_connection((host, int(port)))) for _ in range(CONNECTIONS + 10)]
        for upload in uploads:
            upload.sendall(b"POST /api/classify HTTP/1.1\r\nHost: localhost\r\nContent-Length: 999999\r\n\r\n{")

        def keep_sending():
            while not done.wait(0.2):
                for upload in uploads:
                    with suppress(OSError):
                        upload.send(trickle)

        (sender := threading.Thread(target=keep_sending)).start()
        stack.callback(sender.join)
        stack.callback(done.set)
        with closing(HTTPConnection(host, int(port), timeout=30)) as visitor:
            visitor.request("GET", "/api/openapi.json")
            assert visitor.getresponse().status == 200


def test_it_answers_while_a_run_writes(server, served_archive):
    with working_on(served_archive) as database, transaction(database):
        database.execute("UPDATE articles SET compared = 1")
        for path in ("/", "/?q=gia", "/articles/1", "/review", "/topics", "/feeds", "/api/articles"):
            assert status(server, "GET", path) == 200
