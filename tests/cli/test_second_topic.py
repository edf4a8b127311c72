import csv
import json
from math import nextafter

import pyarrow.parquet
import pytest

from phanloai import Prediction, load
from phanloai.model.prediction import SECOND_TOPIC_CONFIDENCE, Alternative
from phanloai.sources.reader import Columns, read_articles


@pytest.fixture(scope="module")
def openings(examples, tmp_path_factory):
    """A corpus of each article's first few words, which often fit two topics."""
    path = tmp_path_factory.mktemp("openings") / "openings.jsonl"
    lines = [json.dumps({"text": " ".join(text.split()[:4]), "label": label}) for text, label in examples]
    path.write_text("\n".join(lines))
    return path


def printed(result):
    assert result.exit_code == 0, result.stderr
    return list(map(json.loads, result.stdout.splitlines()))


def test_the_runner_up_must_be_probable_and_not_the_only_other_topic():
    def also(*shares):
        return Prediction("xe", 0.5, tuple(map(Alternative, ("du-lich", "the-thao"), shares))).also

    assert also(SECOND_TOPIC_CONFIDENCE, 0.01) == also(0.25, 0.25) == ("du-lich",)
    assert also(nextafter(SECOND_TOPIC_CONFIDENCE, 0), 0.01) == also(0.5) == Prediction(None, None).also == ()


def test_every_format_gives_the_same_second_topics(phanloai, openings, tmp_path):
    texts = [json.loads(line)["text"] for line in openings.read_text().splitlines()]
    expected = [list(one.also) for one in load().classify(texts)]
    assert any(expected) and not all(expected)
    for suffix in ("jsonl", "csv", "xlsx", "parquet", "txt"):
        assert phanloai("classify", openings, "--min-confidence", 0.9, "-o", tmp_path / f"a.{suffix}").exit_code == 0
    assert [json.loads(line)["also"] for line in (tmp_path / "a.jsonl").read_bytes().splitlines()] == expected
    assert pyarrow.parquet.read_table(tmp_path / "a.parquet")["also"].to_pylist() == expected
    cells = ["also", *map("".join, expected)]
    assert [row[-1] for row in csv.reader((tmp_path / "a.csv").read_text("utf-8-sig").splitlines())] == cells
    assert [one.label or "" for one in read_articles([tmp_path / "a.xlsx"], Columns("title", "also"))] == cells[1:]
    rows = [line for line in (tmp_path / "a.txt").read_text("utf-8").splitlines()[1:] if not line.startswith(" ")]
    assert ["  also " in row for row in rows] == list(map(bool, expected))


def test_evaluate_says_what_second_topics_gain_and_how_many_there_are(phanloai, openings, examples):
    records = printed(phanloai("classify", openings, "--format", "jsonl"))
    named = sum(label in (one["topic"], *one["also"]) for one, (_, label) in zip(records, examples, strict=True))
    accuracy, share = named / len(records), sum(len(one["also"]) for one in records) / len(records)
    report = json.loads(phanloai("evaluate", openings, "--format", "json").stdout)
    assert (report["accuracy_with_also"], report["share_with_also"]) == (accuracy, share)
    assert report["accuracy"] < accuracy
    assert f"With the second topic {accuracy:.2%} ({share:.1%} of articles" in phanloai("evaluate", openings).stdout
