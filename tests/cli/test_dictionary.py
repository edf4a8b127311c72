import csv
import json

import pytest

import phanloai as library


@pytest.fixture
def dictionary(tmp_path):
    path = tmp_path / "words.txt"
    path.write_text("tín chỉ carbon\r\ncarbon tín chỉ\r\n", "utf-16")
    return path


@pytest.fixture
def corpus(tmp_path):
    """Only the order of their syllables tells the two topics apart."""
    nouns = ["gạo", "muối", "đường", "sữa", "trứng", "thịt", "rau", "cá", "tôm", "cua"]
    phrases = {"a": "tín chỉ carbon", "b": "carbon tín chỉ"}
    rows = [{"text": f"bán {phrase} và {noun}", "label": label} for label, phrase in phrases.items() for noun in nouns]
    path = tmp_path / "corpus.jsonl"
    path.write_text("\n".join(map(json.dumps, rows)))
    return path


def test_segment(phanloai, dictionary):
    assert (
        phanloai("segment", "--text", "bán tín chỉ carbon", "--dictionary", dictionary).stdout == "bán tín_chỉ_carbon\n"
    )


def test_train_and_compare(phanloai, corpus, dictionary, tmp_path):
    settings = "--kind", "articles", "--no-bigrams", "--no-lead"
    assert phanloai("train", corpus, *settings, "--dictionary", dictionary, "-o", tmp_path / "model").exit_code == 0
    assert "tín_chỉ_carbon" in library.load(tmp_path / "model").terms

    def accuracy(*options):
        axes = "--kind", "articles", "--bigrams", "off", "--lead", "off"
        result = phanloai("compare", corpus, *axes, *options, "-o", tmp_path / "out")
        assert ("--dictionary" in result.stdout) == bool(options), result.stderr
        with (tmp_path / "out/results.csv").open(encoding="utf-8-sig") as file:
            return float(next(csv.DictReader(file))["accuracy"])

    assert accuracy() < 0.8 and accuracy("--dictionary", dictionary) == 1


def test_an_empty_dictionary_is_refused(phanloai, dictionary):
    dictionary.write_text("# none yet\n")
    result = phanloai("segment", "--text", "xe điện", "--dictionary", dictionary)
    assert result.exit_code == 2 and "words.txt has no words" in result.stderr
