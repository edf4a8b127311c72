import random
import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from phanloai.crawl.feed import read_feed
from phanloai.errors import InputError
from phanloai.sources.decoding import decode, read_text
from phanloai.sources.html import read_page

SENTENCE = "Đội tuyển Việt Nam thắng “đậm” ở vòng loại, người hâm mộ đổ ra đường ăn mừng."
WORDS = [*SENTENCE.split(), "ô", "y", "tế", "Ấn", "Độ", "ĐẦU", "TƯ", "2025", "Covid-19", "–"]


@given(words=st.lists(st.sampled_from(WORDS), min_size=3, max_size=80))
def test_every_encoding_gives_the_same_text(encode, words):
    text = " ".join(words)
    assert unicodedata.normalize("NFC", decode(encode(text))) == text


def test_vietnamese_after_a_long_ascii_start(encode):
    text = "plain ascii " * 500 + SENTENCE
    assert unicodedata.normalize("NFC", decode(encode(text))) == text


@given(st.text(st.characters(codec="utf-8", exclude_categories=["Cc"])).filter(lambda text: text[:1] != "\ufeff"))
def test_valid_utf8_is_never_misread(text):
    assert decode(text.encode()) == text


@given(st.lists(st.sampled_from(SENTENCE.split()), min_size=2), st.sampled_from(["\0", "\0 ", "\u200b", "\u00ad "]))
def test_invisible_characters_do_not_change_the_encoding(words, gap):
    text = gap.join(words)
    assert decode(text.encode()) == text


@pytest.mark.parametrize("size", [1, 16, 200])
@pytest.mark.parametrize("kind", ["PNG", "JPEG", "GIF", "BMP", "TIFF"])
def test_a_picture_is_not_text(picture, kind, size):
    with pytest.raises(InputError, match="not text"):
        decode(picture(kind, size))


def test_noise_and_zeros_are_not_text():
    generator = random.Random(0)
    for data in [bytes(100), *(generator.randbytes(size) for size in range(300, 600))]:
        with pytest.raises(InputError):
            decode(data)


def test_damaged_utf8_is_not_taken_for_windows_1258():
    with pytest.raises(InputError, match="damaged"):
        decode("Ngân hàng giảm lãi suất".encode()[:-2])


def test_read_text_names_the_file(tmp_path):
    (tmp_path / "words.txt").write_text("và\nlà", "utf-16")
    assert read_text(tmp_path / "words.txt").split() == ["và", "là"]
    with pytest.raises(InputError, match=r"absent\.txt"):
        read_text(tmp_path / "absent.txt")


@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be"])
def test_utf16_without_its_mark_is_refused_by_name(encoding):
    with pytest.raises(InputError, match="byte-order mark"):
        decode(SENTENCE.encode(encoding))


@pytest.mark.parametrize("code_page", ["cp1252", "cp1258"])
def test_letters_lost_by_saving_as_ansi_are_named(read, code_page):
    saved = "Ngân hàng giảm lãi suất cho người mua nhà".encode(code_page, "replace")
    assert "ANSI" in read("a.txt", saved)[0].error
    assert "ANSI" in read("a.csv", b"text,label\r\n" + saved + b",xe\r\n")[0].error
    assert "ANSI" in read("a.jsonl", b'{"text": "' + saved + b'"}')[0].error


def test_real_question_marks_are_no_lost_letters(encode):
    text = "Ai thắng? Sao?? Xem a.vn/tin?id=3 và xem?p=2, b.vn/c?ab nhé. Vì sao?Không rõ."
    assert unicodedata.normalize("NFC", decode(encode(text))) == text


@pytest.mark.parametrize("name", ["a.doc", "a.txt", "a.jsonl"])
@pytest.mark.parametrize("start", [b"PK\x03\x04", b"\xd0\xcf\x11\xe0"])
def test_an_office_file_is_named_as_one(read, name, start):
    (article,) = read(name, start + bytes(range(256)))
    assert "office file" in article.error


def test_entities_in_a_record_are_letters(read):
    (article,) = read("a.csv", 'title,text\nR&D &copy=1 &none;,"Ng&acirc;n h&#224;ng gi&#x1EA3;m"\n')
    assert (article.title, article.text) == ("R&D &copy=1 &none;", "Ngân hàng giảm")


LATIN = "Xã đã ký “vì” dân".replace("đ", "&#273;")


@pytest.mark.parametrize("charset", ["windows-1252", "ISO-8859-1", "latin1"])
def test_a_declared_charset_is_obeyed_in_pages_and_feeds(charset):
    assert read_page(f'<meta charset="{charset}"><h1>{LATIN}</h1>'.encode("cp1252")).title == "Xã đã ký “vì” dân"
    assert read_page(f"<h1>{LATIN}</h1>".encode("cp1252"), charset).title == "Xã đã ký “vì” dân"
    feed = f"<rss><channel><item><title>{LATIN}</title><link>/1</link></item></channel></rss>"
    for data, header in ((f'<?xml version="1.0" encoding="{charset}"?>{feed}', None), (feed, charset)):
        assert read_feed(data.encode("cp1252"), "http://a.test/", header).entries[0].title == "Xã đã ký “vì” dân"


@pytest.mark.parametrize("declared", ["utf-8", "ISO-8859-1", "windows-1258", "utf-16", "base64", "none", "", None])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_unicode_is_read_whatever_is_declared(encoding, declared):
    assert decode(SENTENCE.encode(encoding), declared) == SENTENCE


def test_a_declared_charset_is_trusted_despite_a_damaged_letter():
    assert decode("giảm lãi suất".encode()[:-2], "utf-8") == "giảm lãi su\ufffd"


@pytest.mark.parametrize("declared", ["ISO-8859-1", "windows-1258", "utf-16", "shift_jis", "euc-kr"])
@pytest.mark.parametrize("padding", [b"", b" "])
def test_damaged_utf8_is_utf8_whatever_is_declared(declared, padding):
    assert decode(b"\xe1" + SENTENCE.encode() + padding, declared).strip() == f"\ufffd{SENTENCE}"
    assert decode(b"\xff\x80\xff", declared)


@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be"])
def test_a_feed_in_utf16_needs_no_mark(encoding):
    feed = f"<rss><channel><item><title>{SENTENCE}</title><link>/1</link></item></channel></rss>"
    assert read_feed(feed.encode(encoding), "http://a.test/").entries[0].title == SENTENCE


def test_a_row_in_another_encoding_costs_only_itself(read):
    rows = ["Giá vàng hôm nay".encode(), "Ngân hàng giảm lãi suất cho người mua".encode("cp1252", "replace")]
    first, bad, last = read("a.csv", b"\n".join([b"text", rows[0], rows[1], rows[0]]))
    assert (first.text, bad.id, "ANSI" in bad.error, last.text) == ("Giá vàng hôm nay", "a.csv:3", True, first.text)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le", "utf-16-be"])
@pytest.mark.parametrize("text", ["", "a", "ồ"])
def test_a_byte_order_mark_with_little_or_nothing_after_it(encoding, text):
    assert decode(f"\ufeff{text}".encode(encoding)) == text
