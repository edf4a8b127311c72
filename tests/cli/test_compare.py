import base64
import csv
import json
import shlex

import lxml.html
import pytest

from phanloai.model.model import load
from phanloai.sources.corpus import read_corpus

HOSTILE = "=<script>alert($x^$)</script>"


def table(path):
    return list(csv.DictReader(path.read_text("utf-8-sig").splitlines()))


def test_the_report_and_its_train_commands(phanloai, sample, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    records = [
        json.dumps({"nội dung": f"<b>{sentence}", "label": article.label.replace("xe", HOSTILE)}) + "\n"
        for article in read_corpus([str(sample)])
        for sentence in article.full_text.split(". ")
    ]
    corpus, column = "-tin tức; it's $HOME.jsonl", ("--text-column", "nội dung")
    (tmp_path / corpus).write_text("".join(records[::2]))
    (tmp_path / "test.jsonl").write_text("".join(records[1::2] + records[:6:2]))
    (tmp_path / "stop words.txt").write_text("của\nnhà\n", "utf-8")
    grid = ["--select", "CHI2, topic-words", "--features", "30,2000", "--features", "all", "--bigrams", "on,off"]
    options = ["--test", "test.jsonl", "--stopwords", "stop words.txt", *column, *grid]
    result = phanloai("compare", *options, "-o", "out", "--", corpus)
    assert result.exit_code == 0, result.stderr
    assert "Overlap: 3 of" in result.stderr
    assert "flattered" in result.stderr

    rows = table(tmp_path / "out/results.csv")
    assert len(rows) == 12
    assert f"'{HOSTILE}" in {row["topic"] for row in table(tmp_path / "out/folds.csv")}
    for name in ("curves", "confusion"):
        assert (tmp_path / f"out/{name}.png").read_bytes().startswith(b"\x89PNG")
    page = lxml.html.parse(tmp_path / "out/report.html").getroot()
    assert not page.xpath("//script | //b | //link")
    sources = page.xpath("//@src")
    assert all(source.startswith("data:") for source in sources)
    assert base64.b64decode(sources[0].partition(",")[2]) == (tmp_path / "out/curves.svg").read_bytes()

    commands = [block.text_content() for block in page.xpath("//pre")]
    assert commands
    for command in commands:
        assert command in result.stdout
        words = shlex.split(command)
        assert phanloai(*words[1:]).exit_code == 0
        model = words[words.index("-o") + 1]
        settings = load(model).settings
        built = [str(value) for value in (settings.select, settings.features, settings.bigrams)]
        (row,) = [row for row in rows if [row["select"], row["features"], row["bigrams"]] == built]
        scores = json.loads(phanloai("evaluate", "test.jsonl", *column, "-m", model, "-f", "json").stdout)
        assert (scores["accuracy"], scores["macro_f1"]) == pytest.approx(
            (float(row["accuracy"]), float(row["macro_f1"]))
        )


@pytest.mark.parametrize(
    ("option", "advice"),
    [("--select=ig,chi", "topic-words"), ("--classifier=svm", "rocchio"), ("--smoothing=-1", "such as 0.1")],
)
def test_a_misspelt_setting_is_refused_before_any_work(phanloai, sample, tmp_path, option, advice):
    result = phanloai("compare", sample, option, "-o", tmp_path / "out")
    assert result.exit_code == 2
    assert advice in result.stderr
    assert not (tmp_path / "out").exists()
