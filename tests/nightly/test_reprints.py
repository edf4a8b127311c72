"""Reprints, and the digest's files."""

import time
import uuid
from datetime import date, timedelta
from email.utils import formatdate

import feedparser
import pytest

from benchmarks.outlet import in_turn, item, page, redirect, rss, status, story, story_page
from phanloai.nightly.prune import prune
from phanloai.nightly.retraining import retrain
from phanloai.nightly.status import status as read_status
from phanloai.store import browse
from phanloai.store.archive import open_archive
from phanloai.store.labels import correct
from phanloai.store.reprints import mark_reprints
from phanloai.store.training_examples import read_examples


@pytest.fixture
def printing(serve):
    """The feed of a new outlet that published the same body some hours ago, under a title of its own."""

    def printing(hours):
        outlet, title = serve(), story(hours)[0]
        outlet.routes["/bai"] = page(title, *story(0)[1:])
        outlet.routes["/a.rss"] = rss(item("/bai", title, "", formatdate(time.time() - hours * 3600)))
        return outlet.url + "/a.rss"

    return printing


def entry_ids(night):
    return [entry.id for path in night.digest.glob("*.xml") for entry in feedparser.parse(path.read_bytes()).entries]


@pytest.mark.parametrize("kept_bodies", [0, 100])
def test_the_first_published_is_the_original_and_keeps_the_atom_entry(night, printing, monkeypatch, kept_bodies):
    monkeypatch.setattr("phanloai.store.reprints._KEPT_BODIES", kept_bodies)
    feeds = [printing(5), printing(2)]
    night.run(*feeds)
    (before,) = entry_ids(night)
    night.run(*feeds, printing(9), printing(7))
    assert [record["copy_of"] for record in night.records()] == [3, 3, None, 3]
    assert entry_ids(night) == [before]
    with open_archive() as database:
        assert [example.articles for example in read_examples(database)] == [[3, 1, 2, 4]]


def test_a_correction_reaches_every_reprint_also_a_later_one(night, printing):
    night.run(printing(5), printing(2))
    with open_archive() as database:
        correct(database, 2, "xe")
        night.run(printing(9), printing(1))
        assert [record["label"] for record in night.records()] == ["xe"] * 4
        assert [article["id"] for article in browse.to_review(database, "corrected").articles] == [3]
        correct(database, 3, None)
    assert [record["label"] for record in night.records()] == [None] * 4


def test_the_reprints_of_a_pruned_original_stay_one_article(night, printing):
    night.run(printing(70), printing(2), printing(3), printing(1))
    assert prune(date.today() - timedelta(1), night.db).deleted == 1
    assert [(record["id"], record["copy_of"]) for record in night.records()] == [(2, 3), (3, None), (4, 3)]


def test_an_atom_entry_keeps_its_id_when_its_address_changes(night, outlet):
    outlet.routes["/a.rss"] = rss(item("/r/1", *story(1)[:2]))
    outlet.routes.update({"/r/1": in_turn(status(503), redirect("/bai")), "/bai": story_page(1)})
    night.run(outlet.url + "/a.rss", retries=0)
    (before,) = entry_ids(night)
    night.run(outlet.url + "/a.rss")
    assert night.records()[0]["url"].endswith("/bai") and entry_ids(night) == [before] and uuid.UUID(before)


@pytest.mark.parametrize("name", ["index.html", "the-thao.xml"])
def test_the_digest_replaces_no_file_of_the_users(night, outlet, name):
    listed = night.feed_list(outlet.publish("/a.rss", [1]))
    night.cli("run", "--feeds", listed)
    with open_archive() as database:
        correct(database, 1, "the-thao")
    (night.digest / name).write_text("<h1>Trang của tôi về phanloai</h1>", encoding="utf-8")
    result = night.cli("run", "--feeds", listed)
    assert result.exit_code == 2 and f"{name} is a file that phanloai did not write" in result.stderr
    assert all(run["finished"] for run in read_status(night.db).runs)
    assert "của tôi" in (night.digest / name).read_text(encoding="utf-8")


def test_the_digest_replaces_the_page_of_the_released_version(night, outlet):
    night.digest.mkdir()
    (night.digest / "index.html").write_text("<footer>Chủ đề do phanloai tự động gán. Giờ", encoding="utf-8")
    assert story(1)[0] in night.run(outlet.publish("/a.rss", [1])).digest.read_text(encoding="utf-8")


def test_an_outlets_own_reprint_of_a_learnt_article_is_not_scored(night, archive, base, examples):
    learnt = [text for text, topic in examples if topic == "du-lich"]
    for text in learnt:
        archive.add("du-lich", 1, text)
    archive.add("du-lich", 18)
    for text in learnt:
        archive.add("du-lich", 1, f"{text} Theo Tuổi Trẻ")
    archive.add("the-thao", 30)
    mark_reprints(archive.database)
    done = retrain(night.db, base, dry_run=True)
    assert done.old_accuracy == 1  # on sport alone: it has no travel topic, and all that travel held out is reprinted


def test_a_shared_footer_does_not_hide_the_original(archive, examples):
    footer = examples[0][0]
    numbers = [archive.add("xe", 1, f"{text}\n{footer}")[0] for text, _ in examples[1:]]
    for text, _ in examples[1:]:
        archive.add("xe", 1, f"{text}\n{footer}", outlet="other.example")
    mark_reprints(archive.database)
    found = archive.database.execute("SELECT copy_of FROM articles WHERE copy_of IS NOT NULL ORDER BY id").fetchall()
    assert len({row[0] for row in found} & {*numbers}) > 0.9 * len(numbers)
