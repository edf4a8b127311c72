import csv
import json
import os
from contextlib import suppress

import pytest

from phanloai.model.model import load


def test_segment_keeps_lines_and_the_users_spelling(phanloai):
    result = phanloai("segment", "--text", "Sức khoẻ của học sinh\r\nHà Nội", "--text", "sức khỏe")
    assert result.stdout == "Sức_khoẻ của học_sinh\nHà_Nội\n\nsức_khỏe\n"


def test_segment_tags_standard_input(phanloai):
    assert phanloai("segment", "--pos", stdin="Học sinh đọc sách\n").stdout == "Học_sinh/N đọc/V sách/N\n"
    record = json.loads(phanloai("segment", "-", "--pos", "-f", "jsonl", stdin="Học sinh đọc sách").stdout)
    assert record == {"id": "-", "words": ["Học_sinh", "đọc", "sách"], "tags": ["N", "V", "N"]}


def test_segment_names_a_bad_file_and_does_the_rest(phanloai, tmp_path):
    (tmp_path / "a.txt").write_bytes(b"\x89PNG\r\n\x1a\n" + bytes(range(256)) * 9)
    (tmp_path / "b.txt").write_text("học sinh", "utf-16")
    result = phanloai("segment", tmp_path)
    assert (result.exit_code, result.stdout) == (1, "học_sinh\n")
    assert "a.txt" in result.stderr


def test_topics_gives_the_models_words_in_every_format(phanloai, model_file, tmp_path):
    words = [word for word, _ in load(model_file).top_words(3)["the-thao"]]
    arguments = ["topics", "--model", model_file, "--words", 3]
    (line,) = [line for line in phanloai(*arguments).stdout.splitlines() if line.startswith("Thể thao")]
    assert line.endswith(", ".join(words))
    records = {
        record["topic"]: record for record in map(json.loads, phanloai(*arguments, "-f", "jsonl").stdout.splitlines())
    }
    assert [one["word"] for one in records["the-thao"]["words"]] == words
    phanloai(*arguments, "-o", tmp_path / "words.csv")
    rows = csv.DictReader((tmp_path / "words.csv").read_text("utf-8-sig").splitlines())
    assert [row["word"] for row in rows if row["topic"] == "the-thao"] == words


@pytest.mark.skipif(os.name != "posix", reason="needs a pseudo-terminal")
def test_topics_fits_a_terminal_of_eighty_columns(start):
    screen, terminal = os.openpty()
    process = start("topics", stdout=terminal, env={"COLUMNS": "80"})
    os.close(terminal)
    shown = b""
    with suppress(OSError), os.fdopen(screen, "rb", buffering=0) as file:
        while part := file.read(4096):
            shown += part
    process.communicate()
    assert 70 < max(map(len, shown.decode().splitlines())) <= 80
