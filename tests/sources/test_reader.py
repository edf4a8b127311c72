import gzip
import json
import os
import subprocess
import sys
import unicodedata
import zipfile
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from phanloai.errors import InputError
from phanloai.limits import BLANK_LINES, FOLDER_DEPTH
from phanloai.sources.reader import SkippedFiles, read_articles

TEXT = "Ngân hàng giảm lãi suất cho doanh nghiệp nhỏ, áp dụng từ đầu tháng sau trên cả nước."
BODY = "".join(f"<p>Ngày {day}, {TEXT * 3}</p>" for day in range(1, 5))
PAGE = f"<!DOCTYPE html><html><title>Lãi suất</title><body><article><h1>Lãi suất</h1>{BODY}</article>"
CAPPED = """
import json, resource, sys
resource.setrlimit(resource.RLIMIT_DATA, (400 << 20, 400 << 20))
from phanloai.sources.reader import read_articles
print(json.dumps([(article.id, article.error) for article in read_articles(sys.argv[1:])]))
"""
posix = pytest.mark.skipif(os.name != "posix", reason="needs pipes and links")


def test_a_folder_is_walked_in_natural_order(tmp_path):
    wanted = ["a/bài 2.txt", "a/Bài 10.TXT", "a.md", "b.txt"]
    skipped = [".DS_Store", "Thumbs.db", "._b.txt", "~$b.docx", ".git/c.txt", "__MACOSX/b.txt"]
    for name in [*reversed(wanted), *skipped, "c.JPG", "a/d.jpg", "notes"]:
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(TEXT, "utf-8")
    skipped = SkippedFiles()
    articles = list(read_articles([tmp_path], skipped=skipped))
    assert [(a.id, a.path, a.text) for a in articles] == [(str(tmp_path / name),) * 2 + (TEXT,) for name in wanted]
    assert (skipped.unsupported, skipped.suffixes) == (3, {".jpg": 2, "": 1})


def test_a_missing_path_is_refused_at_once(tmp_path):
    with pytest.raises(InputError, match="absent"):
        read_articles([tmp_path, tmp_path / "absent"])


@pytest.mark.parametrize(
    "text", ["", TEXT * 5000, "[Video] Bàn thắng", "Có thẻ Image, Text, và nhiều thẻ khác nữa\nhết"]
)
def test_text_is_text_in_a_file_and_on_standard_input(read, piped, text):
    assert [a.text for a in read("bài", text) + piped(text.encode())] == [text, text]


@pytest.mark.parametrize("form", ['\n{{"text": "{0}"}}\n{{"text": "{0}"}}', "label;text\na;{0}\nb;{0}"])
def test_records_on_standard_input(piped, encode, form):
    articles = piped(encode(form.format(TEXT)))
    assert [(a.id, unicodedata.normalize("NFC", a.text), a.path) for a in articles] == [
        ("-:2", TEXT, None),
        ("-:3", TEXT, None),
    ]


def test_a_saved_page_without_its_frames(tmp_path, piped):
    (tmp_path / "page_files").mkdir()
    for name in "page.html", "page_files/advert.html":
        (tmp_path / name).write_text(PAGE, "utf-8")
    (article,) = read_articles([tmp_path])
    assert article.title == "Lãi suất" and TEXT in article.text and "<" not in article.text
    assert piped(PAGE.encode())[0].full_text == article.full_text


def test_rich_text_is_not_taken_for_plain(read):
    assert "Rich Text" in read("a.txt", r"{\rtf1\ansi Ng\'e2n}")[0].error


def test_a_flood_of_blank_lines_is_refused(read):
    assert "blank lines" in read("a.jsonl.gz", gzip.compress(b"\n" * (BLANK_LINES + 1)))[0].error


@posix
def test_a_shells_pipe_is_read():
    reading, writing = os.pipe()
    os.write(writing, TEXT.encode())
    os.close(writing)
    assert [article.text for article in read_articles([f"/dev/fd/{reading}"])] == [TEXT]
    os.close(reading)


@posix
@pytest.mark.parametrize("named_one_by_one", [False, True])
def test_a_mixed_folder_under_a_cap_on_memory_and_time(tmp_path, picture, named_one_by_one):
    for name, data in {
        "good.txt": TEXT.encode(),
        "good-no-spaces.txt": b"a" * 2**20,
        "picture.txt": picture("JPEG"),
        "picture.csv": picture("PNG"),
        "deep.json": b'[{"a":' * 100_000,
        "deep.jsonl": b"[" * 100_000,
        "deep.html": b"<div>" * 100_000,
        "bomb.jsonl.gz": gzip.compress(b"a" * 2**24) * 500,
    }.items():
        (tmp_path / name).write_bytes(data)
    for suffix in "txt", "jsonl", "csv", "html", "pdf":
        with (tmp_path / f"huge.{suffix}").open("wb") as file:
            file.truncate(8 << 30)
    with zipfile.ZipFile(tmp_path / "bomb.docx", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("word/document.xml", b" " * 2**25)
    os.mkfifo(tmp_path / "pipe.txt")
    (tmp_path / "dangling.txt").symlink_to("nowhere")
    (tmp_path / "self").symlink_to("self")
    tmp_path.joinpath("tower", *"a" * (FOLDER_DEPTH + 1)).mkdir(parents=True)
    (tmp_path / "loop").mkdir()
    (tmp_path / "loop" / "back").symlink_to("..")

    paths = list(tmp_path.iterdir()) if named_one_by_one else [tmp_path]
    output = subprocess.run([sys.executable, "-c", CAPPED, *paths], capture_output=True, check=True, timeout=60).stdout
    results = [
        (Path(name).relative_to(tmp_path).parts[0].partition(":")[0], error) for name, error in json.loads(output)
    ]
    assert sorted(name for name, _ in results) == sorted(path.name for path in tmp_path.iterdir())
    assert sorted(name for name, error in results if not error) == ["good-no-spaces.txt", "good.txt"]
    assert not any("memory" in (error or "") for _, error in results)


@given(
    st.sampled_from(["a.txt", "a.csv", "a.json", "a.jsonl.gz"]),
    st.lists(
        st.binary(max_size=4) | st.sampled_from([b"\xff\xfe", b"text,", b'{"', b"[", b"\n", b"\r", b"sep=", b'"'])
    ),
)
def test_any_bytes_give_articles_or_one_line_reasons(read, name, parts):
    for article in read(name, b"".join(parts)):
        assert article.full_text.encode().decode() == article.full_text and "\n" not in (article.error or "")


def test_text_needs_no_heavy_library():
    check = (
        "import sys, phanloai.sources.corpus; print(*{'numpy', 'lxml', 'pyarrow', 'docx', 'pypdf'} & {*sys.modules})"
    )
    assert not subprocess.run([sys.executable, "-c", check], capture_output=True, check=True).stdout.strip()
