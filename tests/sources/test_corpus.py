import sys
import unicodedata

import pytest

from phanloai.errors import InputError
from phanloai.sources.corpus import read_corpus
from phanloai.sources.reader import Columns, SkippedFiles


def fill(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, "utf-8")
    return folder


def labels(*paths, **options):
    return [article.error or article.label for article in read_corpus(paths, **options)]


def test_a_folder_per_topic(tmp_path):
    decomposed, skipped = unicodedata.normalize("NFD", "Thể thao"), SkippedFiles()
    fill(tmp_path, {f"{decomposed}/2024/5/a.txt": "a", "xe/b.txt": "b", "README.md": "c", "z.txt": "d"})
    expected = ["Thể thao", "xe", "It lies outside the topic folders. Move it into one."]
    assert labels(tmp_path, skipped=skipped) == labels(f"{tmp_path}/") == expected and skipped.unsupported == 1


def test_topic_folders_named_one_by_one(tmp_path):
    fill(tmp_path, {"xe/a.txt": "a", "du-lich/b.txt": "b", "README.md": "c"})
    assert labels(*sorted(tmp_path.iterdir())) == ["du-lich", "xe"]


def test_a_records_own_label_comes_before_its_folder(tmp_path):
    fill(tmp_path, {"xe/a.jsonl": '{"text": "a"}\n{"text": "b", "label": "du-lich"}'})
    assert labels(tmp_path) == ["xe", "du-lich"]


def test_a_folder_of_records_is_not_a_topic(tmp_path):
    fill(tmp_path, {"a.jsonl": '{"text": "a", "label": "xe"}\n{"text": "b"}', "b.csv": "text,label\nc, \n"})
    first, *unlabelled = labels(tmp_path)
    assert first == "xe" and ["--label-column" in reason for reason in unlabelled] == [True, True]


def test_spellings_of_one_label_are_one_topic_across_files(tmp_path):
    spellings = ['" Thể thao "', '"THỂ  THAO"', unicodedata.normalize("NFD", '"thể thao"'), "0", "0.0", '"0.0"']
    lines = "\n".join(f'{{"text": "a", "Chủ đề": {label}}}' for label in spellings)
    fill(tmp_path, {"a.jsonl": lines, "b.csv": "text;chủ đề\na;thể Thao\u200b"})
    assert labels(tmp_path, columns=Columns(label="chủ đề")) == [*["Thể thao"] * 3, *["0"] * 3, "Thể thao"]


def test_a_missing_path_is_refused_at_once(tmp_path):
    with pytest.raises(InputError, match="absent"):
        read_corpus([tmp_path, tmp_path / "absent"])


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse names that are not Unicode")
def test_folders_that_differ_in_undecodable_bytes_are_two_topics(tmp_path):
    fill(tmp_path, {"t\udce0u/a.txt": "tàu", "t\udce1u/b.txt": "táu"})
    assert sorted(article.label for article in read_corpus([tmp_path])) == [r"t\xe0u", r"t\xe1u"]


def test_a_missing_label_is_named_by_its_own_heading(tmp_path):
    fill(tmp_path, {"a.csv": "Nội dung,Chủ đề\nGiá vàng tăng,\n", "b.csv": "Nội dung,Báo\nGiá vàng tăng,a\n"})
    assert [error.partition(".")[0] for error in labels(tmp_path)] == ["It has no 'Chủ đề'", "It has no 'label'"]
