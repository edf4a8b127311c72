import email
import email.policy
import json
import logging
import socket
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime, timedelta
from types import SimpleNamespace

import pytest
import time_machine
from aiosmtpd.controller import Controller
from aiosmtpd.smtp import AuthResult

from benchmarks.outlet import Handler, drip, hang, in_turn, status, story, story_path
from phanloai.crawl.config import DeliverySettings
from phanloai.nightly.delivery import digest

TOKEN = "9fK2mQx7Lp4Zr8Tw"
MORNING = datetime(2026, 11, 6, 22, 30, tzinfo=UTC)  # 05:30 on the 7th in Vietnam
CONNECT = socket.socket.connect


@pytest.fixture
def hook(outlet, monkeypatch):
    """A webhook that keeps what it accepts. Its `fault`, if set, answers instead."""
    hook = SimpleNamespace(
        server=outlet, received=[], fault=None, url=f"json://127.0.0.1:{outlet.port}/hook?-k={TOKEN}"
    )

    def receive(handler):
        payload = json.loads(handler.rfile.read(int(handler.headers["Content-Length"])))
        if not hook.fault:
            hook.received.append(payload)
        (hook.fault or status(200, body=b"ok"))(handler)

    monkeypatch.setattr(Handler, "do_POST", Handler.do_GET, raising=False)
    outlet.routes["/hook"] = receive
    return hook


class Mailbox:
    def __init__(self):
        self.received, self.refused = [], set()

    async def handle_RCPT(self, _server, _session, envelope, address, _options):
        if address in self.refused:
            return "450 Try later"
        envelope.rcpt_tos.append(address)
        return "250 OK"

    async def handle_DATA(self, _server, _session, envelope):
        mail = email.message_from_bytes(envelope.content, policy=email.policy.default)
        self.received += [(address, mail) for address in envelope.rcpt_tos]
        return "250 OK"

    def url(self, recipients, password=TOKEN):
        return f"mailto://an:{password}@127.0.0.1:{self.port}?from=tin@bao.test&to={recipients}"

    def subjects(self):
        return [mail["Subject"] for _, mail in self.received]


@pytest.fixture
def smtp(serve, monkeypatch):
    """A mail server, to which sockets may connect as well as to the outlets."""
    mailbox, guarded = Mailbox(), socket.socket.connect
    with socket.create_server(("127.0.0.1", 0)) as free:
        own = free.getsockname()
    monkeypatch.setattr(socket.socket, "connect", lambda one, to: (CONNECT if to == own else guarded)(one, to))
    monkeypatch.setattr(socket, "getfqdn", lambda *_: "localhost")

    def log_in(_server, _session, _envelope, _mechanism, login):
        return AuthResult(success=login.password == TOKEN.encode(), handled=False)

    mailbox.port, server = own[1], Controller(mailbox, *own, authenticator=log_in, auth_require_tls=False)
    server.start()
    yield mailbox
    server.stop()


@pytest.fixture
def run(night, outlet):
    """Runs on the `day` after MORNING, with a feed that has one more article each day."""

    def run(*urls, day=0.0, options=(), table="", feed=None):
        with time_machine.travel(MORNING + timedelta(day)):
            listed = night.feed_list(feed or outlet.publish("/rss", range(int(day) + 1)), retries=0)
            listed.write_text(f"{listed.read_text()}\n[deliver]\nurls = {json.dumps(urls)}\n{table}")
            return night.cli("run", "--feeds", listed, *options)

    return run


def test_a_run_sends_mail_with_a_plain_part_and_json_to_a_webhook(run, smtp, hook, monkeypatch):
    monkeypatch.setenv("SMTP_PASSWORD", TOKEN)
    result = run(smtp.url("lan@bao.test", "${SMTP_PASSWORD}"), hook.url, table='language = "en"')
    assert result.exit_code == 0 and "Sent the briefing of 2026-11-07 to lan@bao.test, JSON at 127" in result.output
    ((_, mail),), (payload,) = smtp.received, hook.received
    (sent,) = [
        *payload["briefing"]["main_stories"],
        *(one for topic in payload["briefing"]["topics"] for one in topic["stories"]),
    ]
    assert mail["Subject"] == payload["title"] == "Briefing 07/11/2026: 1 article" and sent["title"] == story(0)[0]
    for text in (mail.get_body(["html"]).get_content(), mail.get_body(["plain"]).get_content(), payload["message"]):
        assert sent["title"] in text and sent["links"][0]["url"] in text


def test_each_recipient_gets_it_once_however_the_list_changes(run, smtp, hook):
    run(smtp.url("lan@bao.test,minh@bao.test&cc=sep@bao.test"), hook.url, hook.url)
    again = run(hook.url + "&rto=9", smtp.url("moi@bao.test,Minh@bao.test"), smtp.url("lan@bao.test"), day=0.3)
    assert sorted(address[:3] for address, _ in smtp.received) == ["lan", "min", "moi", "sep"]
    assert len(hook.received) == 1 and "Already sent to 3 addresses" in again.output
    run(hook.url, day=1)
    assert [payload["briefing"]["day"] for payload in hook.received] == ["2026-11-07", "2026-11-08"]


def test_a_run_after_midnight_does_not_send_the_evenings_briefing_again(run, hook):
    for day in (0.72, 0.8):
        run(hook.url, day=day)
    assert len(hook.received) == 1


@pytest.mark.parametrize(
    ("days", "failing", "expected"),
    [
        ((0, 0.2, 1, 2), None, [[0], [1, 2], [3]]),
        ((0, 0.2, 3), None, [[0], [1, 2]]),
        ((0, 0.2, 1, 2), 1, [[0], [1, 2], [3]]),
        ((0.7, 1), None, [[0], [1]]),
        ((0, 0.7, 1), 0, [[0, 1], [2]]),
    ],
)
def test_every_runs_news_is_sent_exactly_once(run, hook, outlet, days, failing, expected):
    for number, day in enumerate(days):
        hook.fault = status(500) if day == failing else None
        run(hook.url, day=day, feed=outlet.publish("/rss", range(number + 1)))
    sent = [json.dumps(payload["briefing"], ensure_ascii=False) for payload in hook.received]
    assert [[number for number in range(len(days)) if story_path(number) in one] for one in sent] == expected


def test_commands_at_the_same_time_send_it_once(run, night, hook):
    run()
    with ThreadPoolExecutor(3) as pool:
        done = list(pool.map(lambda _: digest(night.db, send_to=DeliverySettings((hook.url,)))[1], range(3)))
    assert len(hook.received) == 1 and sorted(delivery.sent for (delivery,) in done) == [False, False, True]


def test_a_failure_is_reported_without_secrets_and_only_it_is_tried_again(run, night, smtp, hook, caplog):
    smtp.refused, hook.fault = {"minh@bao.test"}, status(503, body=TOKEN.encode())
    urls = [smtp.url("minh@bao.test,lan@bao.test"), hook.url]
    unusable = [
        smtp.url("lan@bao.test,an@"),
        smtp.url("sai@bao.test", "mk7zq"),
        f"nothing://{TOKEN}",
        "json://127.0.0.1/${NOT_SET}",
    ]
    with caplog.at_level(1), caplog.at_level(logging.CRITICAL, "mail.log"):
        result = run(*urls, *unusable, options=["-q"])
    shown = night.cli("status", "-f", "json").output
    assert result.exit_code == 1 and len(night.records()) == 1 and "failed: HTTP 503" in night.cli("status").output
    for cause in ("SMTP 450", "HTTP 503", "SMTP 535", "Apprise cannot use", "mistyped", "set NOT_SET"):
        assert cause in result.output and cause in shown
    everything = (result.output + shown + caplog.text).encode() + night.db.read_bytes()
    assert TOKEN.encode() not in everything and b"mk7zq" not in everything

    smtp.refused, hook.fault = set(), None
    retried = run(*urls, day=0.1, options=["-q"])
    assert (retried.exit_code, retried.output, len(hook.received)) == (0, "", 1)
    assert [address for address, _ in smtp.received] == ["lan@bao.test", "minh@bao.test"]
    assert "failed" not in night.cli("status").output


def test_after_an_outage_only_the_last_missed_briefing_follows(run, hook):
    for day in range(5):
        hook.fault = status(500) if day < 3 else None
        run(hook.url, day=day)
    assert [payload["briefing"]["day"][-2:] for payload in hook.received] == ["09", "10", "11"]


def test_the_command_ends_though_a_server_drips_its_answer(run, hook, tmp_path):
    run()
    hook.fault = drip(b"HTTP/1.1 200 OK\r\nX-Slow: ")
    (tmp_path / "send.toml").write_text(f'[deliver]\ntimeout = 1\nurls = ["{hook.url}"]')
    command = [sys.executable, "-m", "phanloai", "digest", "--send", "--feeds", tmp_path / "send.toml"]
    ended = subprocess.run(command, capture_output=True, timeout=120)
    assert ended.returncode == 1 and b"timed out" in ended.stderr


def test_an_address_can_ask_for_more_tries_in_one_run(run, hook):
    hook.server.routes["/hook"] = in_turn(status(502, {"Connection": "close"}), hook.server.routes["/hook"])
    assert run(hook.url + "&retry=1&wait=0").exit_code == 0 and len(hook.received) == 1


def test_a_server_that_hangs_times_out_and_holds_up_no_other(run, smtp, hook):
    hook.fault = hang
    result = run(hook.url, smtp.url("lan@bao.test"), table="timeout = 2")
    assert (result.exit_code, len(smtp.received)) == (1, 1) and "(address 1): timed out" in result.output


def test_a_night_on_which_every_feed_fails_says_so_and_the_news_follows_when_it_comes(run, smtp, outlet):
    address = smtp.url("lan@bao.test")
    run(address)
    for day in (1, 1.05):
        run(address, day=day, feed=outlet.url + "/gone")
    run(address, day=1.1)
    assert smtp.subjects() == [
        "Điểm tin 07/11/2026: 1 bài",
        "Điểm tin 08/11/2026: không có bài mới",
        "Điểm tin 08/11/2026: 1 bài",
    ]
    text = smtp.received[1][1].get_body(["plain"]).get_content()
    assert "Không đọc được 1 trong 1 nguồn tin" in text and story(0)[0] not in text


def test_the_digest_command_writes_and_sends_any_day(run, night, smtp, tmp_path):
    run(), run(day=1)
    (tmp_path / "send.toml").write_text(f'language = "en"\n[deliver]\nurls = "{smtp.url("lan@bao.test")}"')
    with time_machine.travel(MORNING + timedelta(1)):
        said = night.cli("digest", "--day", "yesterday", "--feeds", tmp_path / "send.toml").output
        assert "2026-11-07.html" in said and story(1)[0] in (night.digest / "index.html").read_text("utf-8")
        night.cli("digest", "--day", "yesterday", "--digest", tmp_path / "apart")
        assert story(0)[0] in (tmp_path / "apart" / "index.html").read_text("utf-8")
        page = (night.digest / "2026-11-07.html").read_text("utf-8")
        assert story(0)[0] in page and story(1)[0] not in page and 'lang="en"' in page and not smtp.received
        for day in ("2026-11-07", "1d"):
            night.cli("digest", "--day", day, "--send", "--feeds", tmp_path / "send.toml", "--language", "vi")
        assert smtp.subjects() == ["Điểm tin 07/11/2026: 1 bài"]
        for option, said in {"--send": "--feeds", "--day=2026-11-09": "not begun", "--day=0001-01-01": "year"}.items():
            result = night.cli("digest", option)
            assert result.exit_code == 2 and said in result.output


def test_apprise_is_imported_only_to_send():
    code = "import sys, phanloai.cli.commands.run, phanloai.cli.commands.digest; sys.exit('apprise' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
