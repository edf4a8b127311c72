import csv
import io
import json
import re
import time
from email.utils import formatdate

import feedparser
import lxml.html
import pyarrow.parquet
import pytest

from benchmarks.outlet import item, page, rss, status, story_path
from phanloai import train
from phanloai.nightly.digest import write_digest
from phanloai.nightly.export import Selection, write_folders
from phanloai.sources.reader import read_articles
from phanloai.store import browse
from phanloai.store.archive import open_archive, working_on
from phanloai.store.labels import correct
from phanloai.topics import TopicRegistry

TOPICS = ("the-thao", "suc-khoe")
HOSTILE = '=1+1 <script>alert(1)</script> ]]> & "tin"'


@pytest.fixture
def feeds(night, serve, sample):
    """Two outlets with a section each, of three sample articles. The second is ten days behind."""
    listed = []
    for age, topic in zip((0, 10), TOPICS, strict=True):
        outlet, items = serve(), []
        for number, path in enumerate(sorted((sample / topic).iterdir())[:3]):
            title, lead, *paragraphs = filter(None, path.read_text(encoding="utf-8").splitlines())
            outlet.routes[f"/{number}"] = page(title, lead, paragraphs)
            items.append(item(f"/{number}", title, lead, formatdate(time.time() - age * 86400)))
        outlet.routes["/a.rss"] = rss(*items)
        listed.append((outlet.url + "/a.rss", topic))
    return night.feed_list(*listed, max_age_days=30)


@pytest.fixture
def first_run(night, feeds):
    return night.cli("run", "--feeds", feeds)


def exported(night, *options):
    return [json.loads(line) for line in night.cli("export", *options).stdout.splitlines()]


def digest_sections(night):
    root = lxml.html.parse(night.digest / "index.html")
    return {each.findtext(".//h2").strip(): each.xpath(".//h3/a/text()") for each in root.iter("section")}


def test_run_labels_reports_briefly_and_keeps_the_digest_when_nothing_is_new(night, feeds, first_run):
    assert (first_run.exit_code, first_run.stdout) == (0, "")
    assert first_run.stderr.splitlines()[-4:] == [
        "Run 1: 6 new articles from 2 feeds.",
        "Topics: suc-khoe: 3, the-thao: 3",
        f"Archive: {night.db}",
        f"Digest: {night.digest / 'index.html'}",
    ]
    sections = digest_sections(night)
    assert {name: len(titles) for name, titles in sections.items()} == {"Sức khỏe": 3, "Thể thao": 3}
    atom = feedparser.parse((night.digest / "the-thao.xml").read_bytes())
    assert (atom.version, atom.bozo, {entry.title for entry in atom.entries}) == (
        "atom10",
        False,
        set(sections["Thể thao"]),
    )
    assert night.cli("run", "--feeds", feeds, "--quiet").output == ""
    assert digest_sections(night) == sections


def test_the_digest_shows_one_night(night, first_run, outlet):
    with open_archive() as database:
        database.execute("UPDATE runs SET started = strftime('%Y-%m-%dT%H:%M:%SZ', 'now', '-25 hours')")
    night.run(outlet.publish("/a.rss", range(20)))
    night.run(outlet.publish("/a.rss", range(21)))
    links = set(lxml.html.parse(night.digest / "index.html").xpath("//article//@href"))
    assert links == {outlet.url + story_path(number) for number in range(21)}


def test_run_labels_what_crawl_left(night, feeds):
    assert "Sections: suc-khoe: 3, the-thao: 3" in night.cli("crawl", "--feeds", feeds).stderr
    assert {record["topic"] for record in night.records()} == {None}
    night.cli("run", "--feeds", feeds)
    assert all(record["topic"] == record["feed_topic"] and record["model"] for record in night.records())
    assert len(digest_sections(night)) == 2


def test_the_exit_status_follows_the_share_of_failures(night, outlet):
    outlet.routes["/bad.rss"] = status(500)
    listed = night.feed_list(outlet.publish("/a.rss", range(3)), outlet.url + "/bad.rss")
    result = night.cli("crawl", "--feeds", listed)
    assert result.exit_code == 0 and "Failed: 1 of 2 feeds, 0 of 3 pages. HTTP 500: 1" in result.stderr
    result = night.cli("crawl", "--feeds", listed, "--max-failure-share", "40%", "-q")
    assert result.exit_code == 1 and "/bad.rss: HTTP 500" in result.stderr
    assert re.search(r"/bad.rss +2 +never +HTTP 500", night.cli("status").stdout)


def test_a_second_run_leaves(night, feeds):
    with working_on(night.db, create=True):
        result = night.cli("run", "--feeds", feeds)
    assert result.exit_code == 2 and "in progress" in result.stderr and night.records() == []


def test_titles_stay_text(night, outlet):
    outlet.routes["/a.rss"] = rss(item('/a"onclick="x', HOSTILE, "Đội tuyển bóng đá thắng trận &#27;[2J"))
    night.run(outlet.url + "/a.rss")
    assert list(digest_sections(night).values()) == [[HOSTILE]]
    assert not lxml.html.parse(night.digest / "index.html").xpath("//script | //@onclick | //@src")
    (atom,) = night.digest.glob("*.xml")
    assert lxml.etree.parse(atom).findtext("{*}entry/{*}title") == HOSTILE
    (row,) = csv.DictReader(io.StringIO(night.cli("export", "--format", "csv").stdout))
    assert row["title"] == f"'{HOSTILE}"


def test_export_selects(night, feeds, first_run):
    night.cli("run", "--feeds", feeds)
    sport, health = night.records()[:3], night.records()[3:]
    assert exported(night, "--topic", "THỂ THAO") == exported(night, "--since", "yesterday") == sport
    assert exported(night, "--outlet", health[0]["outlet"]) == exported(night, "--until", "10d") == health
    assert (exported(night, "--run", "1"), exported(night, "--run", "last")) == (sport + health, [])
    assert exported(night, "--topic", "xe") == []
    assert "Wrote 0 articles" in night.cli("export", "--topic", "xe", "-o", night.db.with_name("xe.csv")).stderr


@pytest.mark.parametrize(
    ("options", "said"),
    [
        (["--topic", "cricket"], "It has: "),
        (["--run", "9"], "no run 9"),
        (["--since", "01/02/2026"], "not clearly one day"),
        (["--format", "folders"], "Add -o"),
        (["--format", "folders", "-o", "."], "not empty"),
        (["-o", "news.db"], "the archive itself"),
        (["-o", "news.db-wal"], "the archive itself"),
        (["-o", "week.xls"], ".csv, .xlsx, .parquet"),
        (["--since", "2026-11-07", "--until", "2026-11-01"], "Swap them"),
        (["--db", "none.db"], "no archive"),
    ],
)
def test_export_names_a_mistake(night, first_run, options, said, monkeypatch):
    monkeypatch.chdir(night.db.parent)
    result = night.cli("export", *options)
    assert result.exit_code == 2 and said in result.stderr and len(night.records()) == 6


def test_a_stopped_export_leaves_no_part_of_a_corpus(night, first_run, tmp_path, monkeypatch):
    def stop_at_the_last(path, data):
        if path.stem == "6":
            raise KeyboardInterrupt
        path.touch()

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(type(tmp_path), "write_bytes", stop_at_the_last)
        write_folders(tmp_path / "corpus", night.db, Selection())
    assert not list((tmp_path / "corpus").iterdir())
    assert write_folders(tmp_path / "corpus", night.db, Selection()).total() == 6


def test_a_file_for_the_digests_folder_is_named_and_the_news_is_kept(night, feeds):
    result = night.cli("run", "--feeds", feeds, "--digest", feeds)
    assert result.exit_code == 2 and "Give --digest a folder" in result.stderr and len(night.records()) == 6


def test_an_output_that_ends_in_a_slash_is_a_folder(night, first_run, tmp_path):
    night.cli("export", "-o", f"{tmp_path / 'corpus'}/")
    assert len(list(tmp_path.glob("corpus/*/*.txt"))) == 6


@pytest.mark.parametrize(("kind", "name"), [("folders", "corpus"), ("jsonl", "corpus.jsonl"), ("csv", "corpus.csv")])
def test_a_model_from_rss_alone_relabels_the_archive(night, feeds, tmp_path, kind, name):
    feeds.write_text(feeds.read_text(encoding="utf-8").replace("the-thao", "bóng"), encoding="utf-8")
    night.cli("run", "--feeds", feeds)
    night.cli("export", "--outlet-labels", "--format", kind, "-o", tmp_path / name)
    assert night.cli("train", tmp_path / name, "-o", tmp_path / "own").exit_code == 0
    assert "3 changed topic" in night.cli("relabel", "--model", tmp_path / "own").stderr
    assert [record["topic"] for record in night.records()] == ["bóng"] * 3 + ["suc-khoe"] * 3
    assert "Labelled 0 articles" in night.cli("relabel", "--model", tmp_path / "own").stderr


def test_a_correction_wins_everywhere_and_survives(night, feeds, first_run):
    with open_archive() as database:
        correct(database, 4, "nông-nghiệp")
        database.execute("UPDATE articles SET model = NULL")
        write_digest(database, night.digest, TopicRegistry())
    assert len(digest_sections(night)["nông-nghiệp"]) == 1
    night.cli("run", "--feeds", feeds)
    (record,) = exported(night, "--topic", "nông-nghiệp")
    assert (record["id"], record["predicted"], record["label"]) == (4, "suc-khoe", "nông-nghiệp")
    assert "Deleted 2 articles" in night.cli("prune", "--before", "5d").stderr
    assert "Deleted 1 article " in night.cli("prune", "--before", "5d", "--corrected").stderr


def test_what_is_pruned_stays_away(night, feeds, first_run):
    assert "Would delete 3" in night.cli("prune", "--before", "5d", "--dry-run").stderr
    assert len(night.records()) == 6
    night.cli("prune", "--before", "5d")
    feeds.write_text(feeds.read_text(encoding="utf-8").replace("= 30", "= 31"), encoding="utf-8")
    night.cli("run", "--feeds", feeds)
    assert [record["topic"] for record in night.records()] == ["the-thao"] * 3


def test_status(night, first_run):
    with open_archive() as database:
        database.execute("UPDATE articles SET feed_topic = iif(id = 1, 'xe', 'no model has it') WHERE id < 3")
    found = json.loads(night.cli("status", "--format", "json").stdout)
    assert (found["articles"], found["agreement"], len(found["stale_feeds"])) == (6, 0.8, 1)
    assert [(run["id"], run["new_articles"]) for run in found["runs"]] == [(1, 6)]
    assert "own sections: 80%" in night.cli("status").stdout


def disputed():
    with open_archive() as database:
        return [article["id"] for article in browse.to_review(database, "disputed").articles]


@pytest.mark.parametrize("command", ["run", "crawl"])
def test_a_feeds_topic_may_be_a_name(night, feeds, command):
    feeds.write_text(feeds.read_text("utf-8").replace("the-thao", "Thể thao").replace("suc-khoe", "SỨC KHOẺ"), "utf-8")
    night.cli(command, "--feeds", feeds)
    night.cli("relabel")
    assert [record["feed_topic"] for record in night.records()] == ["the-thao"] * 3 + ["suc-khoe"] * 3
    assert disputed() == []


def test_a_feeds_topic_is_stored_as_the_model_spells_it(night, feeds, examples, tmp_path):
    names = {"the-thao": "The thao", "suc-khoe": "Sức khỏe"}
    train((text, names[topic]) for text, topic in examples if topic in names).save(tmp_path / "own")
    night.cli("run", "--feeds", feeds, "--model", tmp_path / "own")
    assert {(record["feed_topic"], record["topic"]) for record in night.records()} == {
        (one, one) for one in names.values()
    }


def test_an_outlets_topic_that_was_stored_by_name_is_kept_and_understood(night, first_run, tmp_path):
    with open_archive() as database:
        database.execute("UPDATE articles SET feed_topic = 'Thể thao' WHERE id IN (1, 2, 4)")
    assert disputed() == [4]
    (sport, _) = json.loads(night.cli("status", "--format", "json").stdout)["agreement_by_topic"]
    assert sport == {"topic": "the-thao", "articles": 4, "agreed": 3}
    found = exported(night, "--outlet-labels", "--topic", "sport")
    assert [record["feed_topic"] for record in found] == ["Thể thao", "Thể thao", "the-thao", "Thể thao"]
    night.cli("export", "--outlet-labels", "-o", f"{tmp_path / 'corpus'}/")
    assert sorted(folder.name for folder in (tmp_path / "corpus").iterdir()) == ["suc-khoe", "the-thao"]


def test_export_writes_the_format_that_the_name_asks_for(night, first_run, tmp_path):
    for name in ("a.parquet", "a.XLSX", "a.json"):
        assert night.cli("export", "-o", tmp_path / name).exit_code == 0
        found = [(int(one.id), one.title, one.text, one.label) for one in read_articles([tmp_path / name])]
        assert found == [(one["id"], one["title"], one["text"], one["label"]) for one in night.records()]
    assert pyarrow.parquet.read_table(tmp_path / "a.parquet").to_pylist() == night.records()


def test_a_feeds_articles_stay_one_topic_when_the_model_changes(night, first_run, examples, tmp_path):
    names = {"the-thao": "Thể thao", "suc-khoe": "Suc-khoe"}
    train((text, names[topic]) for text, topic in examples if topic in names).save(tmp_path / "own")
    night.cli("relabel", "--model", tmp_path / "own")
    with open_archive() as database:
        database.execute("UPDATE articles SET feed_topic = 'Thể thao' WHERE id = 1")  # as that model's run stores it
    assert [len(exported(night, "--outlet-labels", "--topic", one)) for one in ("the-thao", "Thể thao")] == [3, 3]
    night.cli("relabel")
    for options in ([], ["--outlet-labels"]):
        night.cli("export", *options, "-o", f"{tmp_path / f'{len(options)}.zip'}/")
        assert sorted(one.name for one in (tmp_path / f"{len(options)}.zip").iterdir()) == ["suc-khoe", "the-thao"]


def test_an_own_twin_of_a_models_topic_keeps_its_articles_and_takes_no_feed(night, feeds):
    feeds.write_text(feeds.read_text("utf-8").replace("suc-khoe", "Sức khoẻ"), "utf-8")
    with open_archive(create=True) as database:
        database.execute("INSERT INTO topics VALUES ('suc-khoe-2', 'Sức khoẻ')")
        night.cli("run", "--feeds", feeds)
        correct(database, 1, "suc-khoe-2")
    assert {record["feed_topic"] for record in night.records()} == set(TOPICS)
    assert [record["id"] for record in exported(night, "--topic", "Sức khoẻ")] == [1]
