import csv
import re
import shlex
import shutil
from pathlib import Path

import pytest

from benchmarks.outlet import item, page, rss, story_path, write_feed_list
from phanloai import train
from phanloai.store.archive import open_archive
from tests.crawl.conftest import dns, outlet, serve  # noqa: F401

ROOT = Path(__file__).parents[2]


def blocks(name, language):
    return re.findall(rf"^```{language}\n(.*?)^```", (ROOT / name).read_text("utf-8"), re.MULTILINE | re.DOTALL)


@pytest.fixture
def follow(phanloai, sample, tmp_path, monkeypatch):
    """Runs a page's commands, then its Python, in a folder with the checkout's examples. Gives the commands' output."""
    shutil.copytree(sample, tmp_path / "corpus/sample")
    shutil.copytree(ROOT / "docs/examples", tmp_path / "docs/examples")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PHANLOAI_DB", str(tmp_path / "news.db"))

    def run(name):
        commands = re.findall(r"^phanloai (?!.*vntc)([^>\n]*)", (ROOT / name).read_text("utf-8"), re.MULTILINE)
        code, shown = blocks(name, "python"), ""
        assert commands or code
        for command in commands:
            words = shlex.split(command, comments=True)
            result = phanloai(*words, *(["--feeds", "feeds.toml"] if words[0] in ("run", "crawl") else []))
            assert result.exit_code == 0, (command, result.stderr)
            shown += result.stdout
        exec("\n".join(code), {})
        return shown

    return run


@pytest.fixture
def archive(follow, phanloai, examples, outlet):  # noqa: F811
    """The sample, crawled from a feed per topic and labelled by a model that has only three of the topics."""
    feeds = {}
    for number, (text, topic) in enumerate(examples):
        title, lead, *paragraphs = filter(None, text.splitlines())
        outlet.routes[story_path(number)] = page(title, lead, paragraphs)
        feeds.setdefault(topic, []).append(item(outlet.url + story_path(number), title, lead))
    outlet.routes.update({f"/{topic}.rss": rss(*items) for topic, items in feeds.items()})
    write_feed_list(Path("feeds.toml"), [(f"{outlet.url}/{topic}.rss", topic) for topic in feeds])
    train(example for example in examples if example[1] in ("the-thao", "xe", "suc-khoe")).save("news.model")
    assert phanloai("run", "--feeds", "feeds.toml", "--model", "news.model").exit_code == 0


@pytest.mark.parametrize(
    "name",
    ["docs/classify.md", "docs/audit.md", "docs/bat-dau.md", "docs/python.md", "docs/briefing.md", "corpus/README.md"],
)
def test_the_examples_run(follow, name):
    follow(name)


def test_the_definitions_examples_run(follow):
    Path("mine.toml").write_text(blocks("docs/definitions.md", "toml")[0], "utf-8")
    assert "Ngân hàng (subject ngan-hang): " in follow("docs/definitions.md")


def test_the_comparisons_run(follow):
    follow("docs/compare.md")
    assert len({row["topic"] for row in csv.DictReader(Path("nouns.csv").read_text("utf-8-sig").splitlines())}) == 13


def test_the_table_page_shows_true_output(follow):
    (text,) = blocks("docs/table.md", "text")
    assert text in follow("docs/table.md")


def test_the_nightly_examples_run(follow, archive, capsys):
    follow("docs/nightly.md")
    assert capsys.readouterr().out.endswith("True\n[]\n")


def test_the_archive_examples_run(follow, archive):
    Path("corpus").rename("elsewhere")
    with open_archive("news.db") as database:
        database.execute("UPDATE articles SET outlet = 'vnexpress.net'")
    assert '"feed_topic":"the-thao"' in follow("docs/archive.md")
    assert len(list(Path("corpus").iterdir())) == 13
    follow("docs/search.md")


def test_the_subjects_examples_run(follow, archive):
    Path("mine.toml").write_text(*blocks("docs/subjects.md", "toml"), "utf-8")
    assert "Ngân hàng (subject ngan-hang)" in follow("docs/subjects.md")


def test_the_learning_examples_run(follow, archive):
    Path("corpus/sample").rename("more-articles")
    Path("weather.csv").write_text("text,label\nKhông khí lạnh gây mưa rét ở miền Bắc,thoi-tiet\n", "utf-8")
    follow("docs/learning.md")
    assert len(list(Path("news-models").iterdir())) == 3


def test_the_readme_shows_real_output(phanloai, sample, monkeypatch):
    monkeypatch.chdir(root := sample.parents[1])
    shown = re.findall(r"^\$ phanloai (.*)\n([^$`]+)", (root / "README.md").read_text("utf-8"), re.MULTILINE)
    assert len(shown) == 2
    for command, output in shown:
        assert phanloai(*shlex.split(command)).stdout == output


def test_every_link_between_pages_leads_somewhere(sample):
    root = sample.parents[1]
    for path in [*root.glob("*.md"), *root.glob("docs/*.md")]:
        for target in re.findall(r"\]\((?!https?:)([^)#]+)", path.read_text("utf-8")):
            assert (path.parent / target).exists(), (path.name, target)
