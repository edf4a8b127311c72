import csv
import io
import re
import runpy
import shlex
import shutil
import subprocess
from contextlib import ExitStack, redirect_stdout
from pathlib import Path

import pytest

from benchmarks.outlet import item, page, rss, story_path, write_feed_list
from phanloai import train
from phanloai.store.archive import open_archive
from scripts.practice_outlets import PORTS, announcement, practice_outlets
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


def session(name):
    """Each `$ command` of a page, with the output shown under it. Blocks in `sh` may need the internet."""
    return [
        pair
        for block in blocks(name, "console")
        for pair in re.findall(r"(?m)^\$ (.*)\n((?:[^$].*\n|\n)*?)(?=\$ |\Z)", block)
    ]


def is_shown(output, shown):
    """In `shown`, a line of only … stands for any lines, and … within a line for any part of that line."""
    lines = (
        r"(?:.*\n)*" if line == "…" else re.escape(line).replace("…", ".*") + r" *\n" for line in shown.splitlines()
    )
    return bool(re.fullmatch("".join(lines), output.removesuffix("\n") + "\n"))


@pytest.fixture
def walk(follow, phanloai, start, monkeypatch):
    """Types a page's commands and checks their output. Its servers are real, but on free ports."""
    monkeypatch.setenv("NO_PROXY", "127.0.0.1")
    monkeypatch.setenv("no_proxy", "127.0.0.1")

    def localise(text):
        return re.sub(r"http://127\.0\.0\.1:(\d+)", lambda match: addresses.get(int(match[1]), match[0]), text)

    def output_of(command):
        match shlex.split(command):
            case ["python", "-m", "scripts.practice_outlets"]:
                return announcement(outlets)
            case ["phanloai", "serve", *options]:
                server = stack.enter_context(start("serve", "--port", 0, *(one for one in options if one != "--open")))
                stack.callback(server.terminate)
                output = (server.stderr.readline() + server.stderr.readline()).decode()
                addresses[8000] = re.search(r"http://[\d.:]+", output)[0]
                return output
            case ["phanloai", *arguments]:
                assert arguments[0] not in ("run", "crawl", "feeds") or "--feeds" in arguments  # never the live sites
                result = phanloai(*arguments)
                assert result.exit_code == 0, (command, result.output)
                return result.output
            case ["python", script]:
                with redirect_stdout(io.StringIO()) as output:
                    runpy.run_path(script)
                return output.getvalue()
            case ["curl", *arguments]:
                if not shutil.which("curl"):
                    pytest.skip("needs curl")
                return subprocess.run(["curl", *arguments], capture_output=True, check=True, encoding="utf-8").stdout
        raise AssertionError(f"Cannot type {command}")

    def run(name):
        assert session(name)
        for command, shown in session(name):
            output = output_of(localise(command))
            assert is_shown(output, localise(shown)), f"$ {command}\n{output}"

    with ExitStack() as stack:
        outlets = stack.enter_context(practice_outlets((0, 0, 0)))
        addresses = dict(zip(PORTS, outlets, strict=True))
        feeds = Path("docs/examples/feeds.toml")
        feeds.write_text(localise(feeds.read_text("utf-8")), "utf-8")
        yield run


def test_output_is_shown_only_if_nothing_but_the_marked_parts_differs():
    assert is_shown("a\nb\nc 1 d\n", "a\n…\nc … d\n")
    assert not any(is_shown("a\nb\nc\n", shown) for shown in ("a\nb\n", "b\n…\n", "a…c\n", "a\n…\nd\n"))


def test_the_readme_shows_real_output(walk):
    walk("README.md")
    assert "Tin chính" in Path("demo-digest/index.html").read_text("utf-8")


def test_the_analysts_guide_shows_real_output(walk):
    walk("docs/guides/analyst.md")
    briefing = Path("practice-digest/index.html").read_text("utf-8")
    assert all(heading in briefing for heading in ("Tin chính", "Mưa bão", "Sao Mai"))


def test_the_students_guide_shows_real_output(walk):
    walk("docs/guides/student.md")
    named = re.findall(r"`(\w+\.(?:xlsx|tex|png|csv))`", (ROOT / "docs/guides/student.md").read_text("utf-8"))
    assert set(named) <= {path.name for path in Path("comparison").iterdir()}


def test_the_engineers_guide_shows_real_output(walk):
    walk("docs/guides/engineer.md")
    assert len(list(Path("sorted/_doubtful").iterdir())) == 4


@pytest.mark.parametrize(
    "name", ["README", *(f"docs/guides/{reader}" for reader in ("analyst", "student", "engineer"))]
)
def test_both_languages_show_the_same_commands_output_and_shipped_files(name):
    def code(page):
        return [re.sub(r" +# .*", "", block) for block in blocks(page, r"\w+")]

    assert code(f"{name}.vi.md") == code(f"{name}.md")
    shipped = {path.read_text("utf-8") for path in ROOT.glob("docs/examples/*.*")}
    assert set(blocks(f"{name}.md", "(?:toml|python|json)")) <= shipped


def test_both_readmes_give_the_same_figures():
    english, vietnamese = (
        [re.sub("[.,]", "", figure) for figure in re.findall(r"\d[\d.,–]*(?:%| s\b)", (ROOT / name).read_text("utf-8"))]
        for name in ("README.md", "README.vi.md")
    )
    assert vietnamese == english


def test_the_first_command_gives_a_short_result_and_steps_that_work(follow, phanloai):
    script = runpy.run_path(str(ROOT / "try.py"))
    assert len(phanloai(*script["DEMONSTRATION"][1:]).stdout.splitlines()) == 4
    commands = re.findall(r"(?m)^  phanloai (.*)", script["NEXT_STEPS"])
    assert {phanloai(*shlex.split(command)).exit_code for command in commands} == {0}
    assert {(ROOT / page).exists() for page in re.findall(r"\S+\.md", script["NEXT_STEPS"])} == {True}


def test_every_link_between_pages_leads_somewhere():
    for path in [*ROOT.glob("*.md"), *ROOT.glob("docs/**/*.md")]:
        for target in re.findall(r'(?:\]\(|src=")(?!https?:)([^)#"]+)', path.read_text("utf-8")):
            assert (path.parent / target).exists(), (path.name, target)
