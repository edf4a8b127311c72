import csv
import dataclasses
import json
import shutil
import unicodedata

import pytest

from phanloai.cli.commands import train
from phanloai.model.model import Model, load
from phanloai.settings import Settings
from phanloai.topics import BUNDLED_TOPICS


@pytest.fixture
def corpus(sample, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for topic in ("xe", "the-thao"):
        shutil.copytree(sample / topic, tmp_path / "corpus" / topic)
    return tmp_path / "corpus"


def test_the_sample_has_six_short_articles_for_each_named_topic(sample):
    assert {folder.name: len(list(folder.iterdir())) for folder in sample.iterdir()} == dict.fromkeys(BUNDLED_TOPICS, 6)
    assert all(80 <= len(path.read_text("utf-8").split()) <= 130 for path in sample.glob("*/*"))


def test_every_setting_has_an_option():
    assert {field.name for field in dataclasses.fields(Settings)} <= {option.name for option in train.command.params}


def test_options_reach_the_model(phanloai, corpus):
    (corpus.parent / "stop.txt").write_text("trận đấu\r\nđộng_cơ\r\n", "utf-16")
    options = "--select IG --features 40 --classifier multinomial-nb --weighting presence --no-bigrams"
    result = phanloai("train", corpus, "-o", "m", *options.split(), "--smoothing", 0.5, "--stopwords", "stop.txt")
    model = load("m")
    assert (model.settings.select, model.settings.bigrams, model.settings.smoothing) == ("ig", False, 0.5)
    assert len(model.terms) == 40 and "động_cơ" not in model.terms
    assert "multinomial-nb with 40 features, trained on 12 articles in 2 topics" in result.stderr


def test_a_csv_with_its_own_columns_gives_the_folders_model(phanloai, corpus):
    rows = [[path.parent.name, path.read_text("utf-8")] for path in sorted(corpus.glob("*/*"))]
    with (corpus.parent / "news.csv").open("w", encoding="utf-8-sig", newline="") as file:
        csv.writer(file).writerows([["section", "content"], *rows])
    phanloai("train", corpus, "-o", "a")
    phanloai("train", "news.csv", "--text-column", "content", "--label-column", "section", "-o", "b")
    assert load("a").fingerprint == load("b").fingerprint


def test_an_unreadable_article_is_named_and_the_rest_are_used(phanloai, corpus):
    (corpus / "xe/picture.txt").write_bytes(b"\x89PNG\r\n\x1a\n" + bytes(range(256)) * 9)
    trained = phanloai("train", corpus, "-o", "m")
    evaluated = phanloai("evaluate", corpus, "-m", "m", "-f", "json")
    assert all(result.exit_code == 1 and "picture.txt" in result.stderr for result in (trained, evaluated))
    assert load("m").articles == {"the-thao": 6, "xe": 6}
    assert [json.loads(evaluated.stdout)[key] for key in ("articles", "failed")] == [12, 1]


def test_a_wrong_label_column_does_not_flood_the_terminal(phanloai, corpus):
    (corpus.parent / "news.jsonl").write_text('{"text": "xe", "section": "xe"}\n' * 500)
    result = phanloai("train", "news.jsonl", "-o", "m")
    assert result.exit_code == 2 and "--label-column" in result.stderr
    assert len(result.stderr.splitlines()) < 60


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("train corpus/xe -o m", "topic"),
        ("train missing -o m", "missing"),
        ("train corpus -o corpus", "folder"),
        ("train corpus -o corpus/xe/01-suv-moi.txt", "one of the inputs"),
        ("train corpus -o m --stopwords missing", "missing"),
        ("train corpus -o m --smoothing -1", "smoothing"),
        ("evaluate corpus --plot m.bmp", ".png"),
    ],
)
def test_a_mistake_gets_one_line(phanloai, corpus, arguments, message):
    result = phanloai(*arguments.split())
    assert result.exit_code == 2
    assert result.stderr.splitlines()[-1].startswith("Error: ") and message in result.stderr.splitlines()[-1]
    assert list(corpus.parent.iterdir()) == [corpus]


def test_evaluate_matches_labels_and_counts_no_topic_as_wrong(phanloai, model_file, corpus):
    (corpus / "the-thao").rename(corpus / unicodedata.normalize("NFD", "Thể thao"))
    (corpus / "xe/empty.txt").touch()
    result = phanloai("evaluate", corpus, "-m", model_file, "--format", "json", "--plot", "matrix.svg")
    report = json.loads(result.stdout)
    assert (result.exit_code, report["accuracy"], report["unknown_labels"]) == (0, 12 / 13, {})
    assert report["macro_f1"] == pytest.approx((1 + 12 / 13) / 2)
    assert report["confusion"] == {"labels": ["the-thao", "xe"], "matrix": [[6, 0], [0, 6]], "no_topic": [0, 1]}
    assert "<svg" in (corpus.parent / "matrix.svg").read_text("utf-8")
    table = [line.split() for line in phanloai("evaluate", corpus, "-m", model_file).stdout.splitlines()]
    assert table[0][:2] == ["Accuracy", "92.31%"]
    assert ["Xe", "100.00%", "85.71%", "92.31%", "7"] in table and table[-1] == ["2", "Xe", "·", "6", "1"]


def test_evaluate_says_when_labels_are_not_the_models(phanloai, model_file, corpus):
    (corpus / "xe").rename(corpus / "cars")
    result = phanloai("evaluate", corpus, "-m", model_file, "-f", "json")
    assert [json.loads(result.stdout)[key] for key in ("accuracy", "unknown_labels")] == [0.5, {"cars": 6}]
    assert "not the model's topics: cars" in result.stderr and "on the rest is 100.00%" in result.stderr
    (corpus / "the-thao").rename(corpus / "games")
    result = phanloai("evaluate", corpus, "-m", model_file)
    assert result.exit_code == 2 and "None of the corpus's labels (cars, games)" in result.stderr


def test_folders_that_spell_one_topic_are_one_unless_the_model_keeps_them_apart(phanloai, corpus, sample):
    shutil.copytree(sample / "du-lich", corpus / "Thể thao")
    assert phanloai("train", corpus, "-o", "one").exit_code == 0
    assert load("one").articles == {"the-thao": 12, "xe": 6}

    (corpus / "Thể thao").rename(corpus / "Thể dục")
    phanloai("train", corpus, "-o", "three")
    (corpus / "Thể dục").rename(corpus / "Thể thao")
    three = load("three")  # as format 1 allowed
    Model(three.settings, dataclasses.replace(three.parameters, topics=("Thể thao", "the-thao", "xe"))).save("twins")
    assert json.loads(phanloai("evaluate", corpus, "-m", "twins", "-f", "json").stdout)["accuracy"] == 1
    phanloai("train", corpus, "--update", "twins", "-o", "updated")
    assert load("updated").articles == {"Thể thao": 12, "the-thao": 12, "xe": 12}


def test_the_articles_that_were_left_out_are_listed(phanloai, corpus):
    for name, data in {"tin-anh/a.txt": b"The bank cut its rates on Monday", "hong/b.txt": b"\0\1\2" * 99}.items():
        (corpus / name).parent.mkdir()
        (corpus / name).write_bytes(data)
    (corpus / "xe/more.jsonl").write_text('{"id": 7, "text": null}')
    result = phanloai("train", "corpus", "-o", "m", "--left-out", "left.jsonl")
    records = [json.loads(line) for line in (corpus.parent / "left.jsonl").read_text("utf-8").splitlines()]
    assert [(one["id"], one["label"], one["reason"][:17]) for one in records] == [
        ("corpus/hong/b.txt", "hong", "It is not text in"),
        ("corpus/tin-anh/a.txt", "tin-anh", "The text does not"),
        (7, "xe", "The text has no w"),
    ]
    assert "could be read: hong." in result.stderr and "were left out: tin-anh." in result.stderr


def test_the_list_is_written_when_too_little_is_left(phanloai, corpus):
    (corpus / "more.csv").write_text("text,label\n12345,số\n", "utf-8")
    assert phanloai("train", "corpus/xe", "corpus/more.csv", "-o", "m", "--left-out", "left.csv").exit_code == 2
    assert "corpus/more.csv:2,số,The text has no words." in (corpus.parent / "left.csv").read_text("utf-8")


@pytest.mark.parametrize("name", ["corpus/more.csv", "m.csv", "left.doc"])
def test_the_list_replaces_neither_an_input_nor_the_model(phanloai, corpus, name):
    (corpus / "more.csv").write_text("text,label\n")
    assert phanloai("train", corpus, "-o", "m.csv", "--left-out", name).exit_code == 2
    assert (corpus / "more.csv").read_text() == "text,label\n" and not (corpus.parent / "m.csv").exists()
