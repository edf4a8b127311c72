import shutil
import sqlite3
import traceback
from base64 import b64encode
from contextlib import closing
from pathlib import Path

import pytest

from benchmarks.outlet import in_turn, item, redirect, rss, status, story, story_page, story_path
from phanloai.crawl.config import read_feed_list
from phanloai.crawl.urls import article_key
from phanloai.errors import InputError
from phanloai.nightly.export import export
from tests.released.test_format_1 import needs_sqlite_3_35

TOKEN, OTHER = "9fK2mQx7Lp4Zr8Tw", "7hB3nVc5Xs1Dq6Yu"
RELEASED = Path(__file__).parents[1] / "released" / "archive-1.db"


def stored_bytes(folder):
    return b"".join(path.read_bytes() for path in folder.rglob("*") if path.is_file() and path.suffix != ".toml")


def test_feeds_with_secrets_are_fetched_and_told_apart_and_the_secrets_are_nowhere(night, outlet, monkeypatch):
    monkeypatch.setenv("WORD", "mk7zq")
    feeds = [outlet.publish(path, [n]) for n, path in enumerate([f"/a?token={TOKEN}", f"/a?token={OTHER}"])]
    feeds += [outlet.publish(f"/{TOKEN}/b.rss", [2]), outlet.publish("/c?u=mk7zq", [3]).replace("mk7zq", "${WORD}")]
    feeds += [outlet.publish("/d", [4]).replace("//", "//an:mat%40khau@"), f"{outlet.url}/e?key={TOKEN}"]
    feeds += [f"{outlet.url}/f?key={TOKEN}"]
    outlet.routes |= {"/e": redirect(f"ftp://x/?key={TOKEN}"), "/f": status(429, {"Retry-After": 9999})}
    listed = night.feed_list(*feeds)
    said = [night.cli(*words).output for words in (["run", "--feeds", listed, "-v"], ["status", "-f", "json"])]
    records = night.records()
    assert len(records) == len({record["feeds"][0] for record in records}) == 5
    assert f"{outlet.url}/e?key=HIDDEN_" in said[0]
    (login,) = (request.headers["Authorization"] for request in outlet.requests if "Authorization" in request.headers)
    assert login == "Basic " + b64encode(b"an:mat@khau").decode()
    everything = f"{said} {records} {read_feed_list(listed)}".encode() + stored_bytes(night.db.parent)
    assert [secret for secret in (TOKEN, OTHER, "mk7zq", "khau") if secret.encode() in everything] == []


def test_a_login_does_not_follow_a_redirect_to_another_server(night, serve):
    first, second = serve(), serve()
    first.routes["/a"] = redirect(second.publish("/a", [1]))
    assert night.crawl(first.url.replace("//", "//an:matkhau@") + "/a").new_articles == 1
    assert not any("Authorization" in request.headers for request in second.requests)


def test_a_link_that_carries_the_token_is_fetched_with_it_also_in_a_later_run(night, outlet):
    link = f"{story_path(1)}?token={TOKEN}"
    outlet.routes |= {"/a": rss(item(outlet.url + link, story(1)[0], guid="g1"))}
    outlet.routes[link] = in_turn(status(503), story_page(1))
    for _ in range(2):
        night.crawl(f"{outlet.url}/a?token={TOKEN}", retries=0)
    assert [record["source"] for record in night.records()] == ["page"]
    assert TOKEN.encode() not in stored_bytes(night.db.parent)


@needs_sqlite_3_35
@pytest.mark.parametrize("is_released", [False, True])
def test_a_link_with_its_feeds_public_id_is_kept_whole_and_fetched_once(night, outlet, is_released):
    path = f"/{OTHER}/tin.html"
    link, feed = outlet.url + path, f"{outlet.url}/{OTHER}/rss"
    outlet.routes |= dict.fromkeys([f"/{OTHER}/rss", "/all"], rss(item(link, story(1)[0], date=""))) | {
        path: story_page(1)
    }
    if is_released:
        shutil.copy(RELEASED, night.db)
        with closing(sqlite3.connect(night.db)) as old, old:
            old.execute("UPDATE feeds SET url = ? WHERE id = 1", (feed,))
            old.execute("UPDATE articles SET url = ?, title = ?, published = NULL WHERE id = 2", (link, story(1)[0]))
            old.execute("INSERT INTO article_keys VALUES (?, 2)", (article_key(link),))
    for feeds in ([feed], [feed, outlet.url + "/all"]):
        night.crawl(*feeds)
    assert [one["url"] for one in night.records() if one["title"] == story(1)[0]] == [link]
    assert outlet.hits(path) == (not is_released)


def test_a_missing_variable_is_named_and_the_other_feeds_are_stored(night, outlet):
    listed = night.feed_list(outlet.publish("/a", [1]), outlet.publish("/b", [2]), outlet.url + "/c?k=${NOT_SET}")
    result = night.cli("crawl", "--feeds", listed, "-q")
    assert (result.exit_code, len(night.records()), outlet.hits("/c")) == (1, 2, 0)
    assert "set NOT_SET in the environment" in result.output and "More than" not in result.output


def test_moving_a_word_to_a_variable_removes_it_from_the_archive_and_keeps_the_feed(night, outlet, monkeypatch):
    monkeypatch.setenv("WORD", "mk7zq")
    feed = outlet.publish("/mk7zq/a", [1], guid="g1")
    night.crawl(feed)
    assert night.crawl(feed.replace("mk7zq", "${WORD}")).new_articles == 0
    assert len(night.records()[0]["feeds"]) == 1 and b"mk7zq" not in stored_bytes(night.db.parent)


@needs_sqlite_3_35
def test_a_released_archive_loses_its_secrets_when_it_is_opened(tmp_path):
    path, feed = tmp_path / "old.db", f"https://bao.test/rss?token={TOKEN}"
    shutil.copy(RELEASED, path)
    with closing(sqlite3.connect(path)) as old, old:
        old.execute("PRAGMA secure_delete = OFF")
        old.execute("UPDATE feeds SET url = ?1, error = ?1 WHERE id = 1", (feed,))
        old.execute("UPDATE articles SET url = url || ? WHERE id = 1", (f"?token={TOKEN}",))
        old.execute("INSERT INTO article_keys VALUES (?, 1)", (f"{feed} g1",))
        old.execute("INSERT INTO pauses VALUES (?, 1)", (feed,))
        old.executemany("INSERT INTO failures VALUES (1, 'feed', ?, '', '')", [(feed,)] * 500)
        old.execute("DELETE FROM failures WHERE rowid > 5")
    assert any(one.startswith(feed[:27] + "HIDDEN_") for record in export(path) for one in record["feeds"])
    assert TOKEN.encode() not in stored_bytes(tmp_path)


@pytest.mark.parametrize(
    "text",
    [
        '[deliver]\nurls = ["tgram://{0}/1"',
        '[deliver]\n"tgram://{0}" = 1',
        "[deliver]\n{0} = 1",
        "[{0}]\n[{0}]",
        '[deliver]\ntimeout = "mailto://an:mk7zq@h/{0}"',
        '[deliver]\nurls = [["tgram://{0}"]]',
        'feeds = ["https://an:mk7zq/{0}@bao.test"]',
        '<opml><outline xmlUrl="https://bao.test/?k="{0}"/></opml>',
    ],
)
def test_a_mistake_in_the_list_is_reported_without_what_was_typed(tmp_path, text):
    (tmp_path / "feeds.toml").write_text(text.format(TOKEN))
    with pytest.raises(InputError) as caught:
        read_feed_list(tmp_path / "feeds.toml")
    shown = "".join(traceback.format_exception(caught.value)).lower()
    assert TOKEN.lower() not in shown and "mk7zq" not in shown


def test_an_opml_file_cannot_read_the_environment(tmp_path, monkeypatch):
    monkeypatch.setenv("WORD", "mk7zq")
    (tmp_path / "feeds.opml").write_text('<opml><outline xmlUrl="https://bao.test/?u=${WORD}"/></opml>')
    assert "mk7zq" not in read_feed_list(tmp_path / "feeds.opml").feeds[0].url
