import io
import sys
import tomllib
import zipfile
import zlib

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from phanloai.sources.reader import Columns
from tests.conftest import ROOT

docx = pytest.importorskip("docx")
pypdf = pytest.importorskip("pypdf")
arrow = pytest.importorskip("pyarrow")
parquet = pytest.importorskip("pyarrow.parquet")


def saved(save):
    file = io.BytesIO()
    save(file)
    return file.getvalue()


@pytest.fixture(scope="module")
def files(picture):
    from matplotlib import rc_context
    from matplotlib.figure import Figure

    document = docx.Document()
    heading = document.add_heading("Ngân h")
    heading.add_run("àng").bold = True
    document.add_table(1, 1).cell(0, 0).text = "giảm\tlãi"
    document.add_paragraph("suất")
    document.add_picture(io.BytesIO(picture("PNG")))
    page, scan = Figure(), Figure()
    page.text(0.1, 0.5, "Giá vàng tăng.\nNhiều ngân\nhàng giảm lãi suất.")
    scan.figimage([[0, 1], [1, 0]])
    table = arrow.table({"ID": [5, None], "Nội dung": ["một", None], "label": [1.0, 2.0], "other": [b"", b""]})
    with rc_context({"pdf.fonttype": 42}):
        return {
            "a.docx": saved(document.save),
            "a.pdf": saved(lambda file: page.savefig(file, format="pdf")),
            "scan.pdf": saved(lambda file: scan.savefig(file, format="pdf")),
            "a.parquet": saved(lambda file: parquet.write_table(table, file)),
        }


def test_word(read, files):
    assert read("a.docx", files["a.docx"])[0].text == "Ngân hàng\ngiảm lãi\nsuất"


def test_pdf_lines_are_unwrapped(read, files):
    assert read("a.pdf", files["a.pdf"])[0].text == "Giá vàng tăng.\nNhiều ngân hàng giảm lãi suất."


def test_a_scanned_or_locked_pdf_gets_the_reason(read, files):
    assert "scanned" in read("scan.pdf", files["scan.pdf"])[0].error
    writer = pypdf.PdfWriter(clone_from=io.BytesIO(files["a.pdf"]))
    writer.encrypt("secret")
    assert "password" in read("a.pdf", saved(writer.write))[0].error


@pytest.mark.parametrize("algorithm", ["AES-128", "AES-256"])
def test_an_edit_protected_pdf_is_read_with_what_the_pdf_extra_installs(read, files, algorithm):
    writer = pypdf.PdfWriter(clone_from=io.BytesIO(files["a.pdf"]))
    writer.encrypt(user_password="", owner_password="secret", algorithm=algorithm)
    assert read("a.pdf", saved(writer.write))[0].text.startswith("Giá vàng tăng.")
    extras = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]["optional-dependencies"]
    assert any(requirement.startswith("cryptography") for requirement in extras["pdf"])


def test_parquet(read, files):
    articles = read("a.parquet", files["a.parquet"], Columns("nội dung"))
    assert [(a.id, a.text, a.label) for a in articles] == [(5, "một", "1"), ("a.parquet:2", "", "2")]
    assert "--text-column" in read("a.parquet", files["a.parquet"], Columns("bài"))[0].error


def test_bombs_are_refused(read):
    def save(file):
        with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
            archive.writestr("word/document.xml", b" " * 20_000_000)

    assert "unpacks" in read("a.docx", saved(save))[0].error
    writer, contents = pypdf.PdfWriter(), pypdf.generic.StreamObject()
    contents.set_data(zlib.compress(b"q Q " * 5_000_000))
    contents[pypdf.generic.NameObject("/Filter")] = pypdf.generic.NameObject("/FlateDecode")
    writer.add_blank_page(10, 10).replace_contents(contents)
    assert "unpacks" in read("a.pdf", saved(writer.write))[0].error


@pytest.mark.parametrize(("extra", "module"), [("docx", "docx"), ("pdf", "pypdf"), ("parquet", "pyarrow")])
def test_a_missing_extra_is_named(read, files, monkeypatch, extra, module):
    monkeypatch.setitem(sys.modules, module, None)
    assert f'pip install ".[{extra}]"' in read(f"a.{extra}", files[f"a.{extra}"])[0].error


@settings(max_examples=40)
@given(position=st.floats(0, 1), noise=st.binary(min_size=1, max_size=8))
@pytest.mark.parametrize("name", ["a.docx", "a.pdf", "a.parquet"])
def test_damage_gives_text_or_a_reason(read, files, name, position, noise):
    data = bytearray(files[name])
    start = int(position * len(data))
    data[start : start + len(noise)] = noise
    for article in read(name, data, Columns("nội dung")):
        assert isinstance(article.text, str) and "\n" not in (article.error or "")
