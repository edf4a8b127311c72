import base64
import csv
import json
import re
import shlex
import shutil
import subprocess

import lxml.html
import openpyxl
import pytest

from phanloai.model.model import load
from phanloai.sources.corpus import read_corpus

HOSTILE = "=<script>alert($x^$)</script>"
SYSTEM = r"[Pho_BERT] <b>5% & $x^$ \end{"


def table(path):
    return list(csv.DictReader(path.read_text("utf-8-sig").splitlines(keepends=True)))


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
    assert "optimistic" in result.stderr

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


@pytest.fixture(scope="module")
def thesis(phanloai, sample, tmp_path_factory):
    """A Vietnamese report with a system whose predictions were made from an earlier run's articles.csv."""
    folder = tmp_path_factory.mktemp("thesis")
    records = [
        {"id": f"=00{number}", "text": article.full_text, "label": article.label.replace("xe", HOSTILE)}
        for number, article in enumerate(read_corpus([str(sample)]))
    ]
    (folder / "news.jsonl").write_text("\n".join(map(json.dumps, records)))
    run = ("compare", folder / "news.jsonl", "--classifier", "multinomial-nb", "--folds", 2, "-o", folder / "out")
    assert phanloai(*run, "--with-texts").exit_code == 0
    articles = table(folder / "out/articles.csv")
    assert [row["text"] for row in articles] == [record["text"] for record in records]
    with (folder / "mine.csv").open("w", newline="", encoding="utf-8") as file:
        rows = ([row["id"], row["fold"], row["label"]] for row in articles)
        csv.writer(file).writerows([["id", "fold", "predicted"], *rows])
    options = ("--features", "20,1000", "--learning-curve", "--language", "VI")
    result = phanloai(*run, *options, "--predictions", f"{SYSTEM}={folder / 'mine.csv'}")
    assert result.exit_code == 0, result.stderr
    assert re.search(rf"{re.escape(SYSTEM)} +100.00%", result.stdout)
    return folder / "out"


def test_the_vietnamese_report_and_its_figures(thesis):
    page = lxml.html.parse(thesis / "report.html").getroot()
    assert page.get("lang") == "vi"
    assert not page.xpath("//b")
    assert [SYSTEM, "100,00 ±\xa00,00"] in [
        [cell.text_content().strip() for cell in row[:2]] for row in page.iter("tr")
    ]
    assert not re.search(r"\b(the|of|features|setting)\b", " ".join(page.xpath("//main//text()[not(ancestor::pre)]")))
    assert "Số bài huấn luyện" in (thesis / "learning-curve.svg").read_text("utf-8")
    assert "Dự đoán" in (thesis / "confusion.svg").read_text("utf-8")
    for_phones = [base64.b64decode(source.partition(",")[2]) for source in page.xpath("//source/@srcset")]
    assert len(for_phones) == len(page.xpath("//img")) >= 3
    assert all(float(re.search(rb'width="([0-9.]+)pt"', svg)[1]) < 280 for svg in for_phones)


def test_the_workbook_has_the_tables(thesis):
    book = openpyxl.load_workbook(thesis / "results.xlsx")
    for name in ("results", "folds", "learning-curve", "predictions"):
        header, *rows = book[name].values
        written = table(thesis / f"{name}.csv")
        assert (list(header), len(rows)) == (list(written[0]), len(written))
    assert (book["predictions"]["A2"].value, book["predictions"]["A2"].data_type) == ("=000", "s")
    assert sum(cell for row in book["confusion"].values for cell in row if isinstance(cell, int)) == len(rows)


def test_the_latex_table_is_escaped(thesis):
    assert (
        r"[Pho\_BERT] \textless{}b\textgreater{}5\% \& \$x\textasciicircum{}\$ \textbackslash{}end\{ & -- & 100,00"
        in (thesis / "results.tex").read_text("utf-8")
    )


def test_the_latex_table_compiles(thesis):
    needed = ("t5enc.def", "booktabs.sty")
    if not shutil.which("pdflatex") or subprocess.run(["kpsewhich", *needed], check=False).returncode:
        pytest.skip("needs pdfLaTeX with Vietnamese")
    preamble = r"\documentclass{article}\usepackage[T5]{fontenc}\usepackage{booktabs,longtable}"
    (thesis / "paper.tex").write_text(preamble + r"\begin{document}\input{results}\end{document}")
    subprocess.run(["pdflatex", "-draftmode", "-interaction=nonstopmode", "paper"], cwd=thesis, check=True)
    assert b"Overfull" not in (thesis / "paper.log").read_bytes()
