import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

import phanloai
from phanloai.text.keys import keys_of
from phanloai.text.lexicon import load_alphabet
from phanloai.text.spelling import standard, strip_diacritics
from phanloai.text.word_lists import bundled_stopwords, parse_stopwords


def words(text):
    return " ".join(phanloai.segment([text])[0])


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Bộ quan tâm sức khỏe, văn hóa và hòa bình", "Bộ quan_tâm sức_khỏe , văn_hóa và hòa_bình"),
        ("Bộ quan tâm sức khoẻ, văn hoá và hoà bình", "Bộ quan_tâm sức_khoẻ , văn_hoá và hoà_bình"),
        ("Sinh viên Đaị học đạt chất lựơng cao", "Sinh_viên Đaị_học đạt chất_lựơng cao"),
        ("Ðầu tư vào Ðà Nẵng", "Ðầu_tư vào Ðà_Nẵng"),
        ("Ngân Hàng Giảm Lãi Suất", "Ngân_Hàng Giảm Lãi_Suất"),
        ("NGÂN HÀNG GIẢM LÃI SUẤT", "NGÂN_HÀNG GIẢM LÃI_SUẤT"),
        ("Mở tệp bao_cao ngay", "Mở tệp bao_cao ngay"),
        ("học sinh\r\nsinh viên", "học_sinh \n sinh_viên"),
        ("hoc sinh va sinh vien", "hoc_sinh va sinh_vien"),
        ("", ""),
    ],
)
def test_segment_shows_the_writers_own_spelling(text, expected):
    assert words(text) == expected


@pytest.mark.parametrize("change", [str, str.title, str.upper])
def test_a_headline_has_the_same_tags_in_any_case(change):
    assert [tag for _, tag in phanloai.tag([change("Ngân hàng giảm lãi suất")])[0]] == ["N", "V", "N"]


@pytest.mark.parametrize("piece", ["a-", "a", "1.", "A", "a@", "a@b-", "_a", "\u0301"])
def test_a_long_run_without_spaces_loses_nothing(piece):
    text = "x" + piece * 500_000
    expected = "x" if piece == "\u0301" else text
    assert "".join(phanloai.segment([text])[0]).replace("_", "") == expected.replace("_", "")


def test_many_batches_keep_their_order(examples):
    texts = [text for text, _ in examples]
    assert phanloai.tag(texts * 30) == [phanloai.tag([text])[0] for text in texts] * 30


@pytest.mark.parametrize(
    ("texts", "message"), [("một câu", "list of texts"), (["một", 2], "not int"), ({"text": ["một"]}, "one column")]
)
def test_what_is_not_a_list_of_texts_is_refused(texts, message):
    with pytest.raises(TypeError, match=message):
        phanloai.segment(texts)


def test_decomposed_text_gives_the_composed_words(examples):
    texts = [text for text, _ in examples]
    assert phanloai.segment(unicodedata.normalize("NFD", text) for text in texts) == phanloai.segment(texts)


@pytest.mark.parametrize(
    ("typed", "expected"),
    [
        ("Hoà", "hòa"),
        ("THUỶ", "thủy"),
        ("lựơng", "lượng"),
        ("qúa", "quá"),
        ("gìa", "già"),
        ("gì", "gì"),
        ("ngòai", "ngoài"),
    ],
)
def test_standard_spelling(typed, expected):
    assert standard(typed) == expected


@given(st.text("aăâeêioôơuưyáầẻệịỗớụừýqgnhtđĐÐÁẦİßñ", min_size=1, max_size=7))
def test_spellings_and_alphabets_agree_on_keys(syllable):
    folded = load_alphabet("folded")
    assert keys_of([standard(syllable)], folded) == keys_of([syllable], folded)
    if not set(syllable) & set("ñ"):
        assert keys_of([strip_diacritics(syllable)], folded) == keys_of([syllable], load_alphabet("unaccented"))


def test_stop_words_as_people_write_them():
    listed = "\ufeff# mine\r\nTuy nhiên\r\n\r\ntuy_nhiên\n  HOÀ  ,của;và\n" + unicodedata.normalize("NFD", "bởi  vì")
    assert parse_stopwords(listed) == ("bởi_vì", "của", "hòa", "tuy_nhiên", "và")
    assert {"và", "tuy_nhiên"} < set(bundled_stopwords())


@pytest.mark.parametrize("form", ["{} 100", "  100 {}", "1. {}", "{}: 0.25", "{} (12)", "{} 12 1.5e-05", "{} 3%"])
def test_a_stop_words_count_is_not_part_of_it(form):
    assert parse_stopwords("\n".join(map(form.format, ["của", "tuy nhiên"]))) == ("của", "tuy_nhiên")


def test_the_stop_words_that_a_model_stored_are_read_as_they_are():
    stored = ("100", "1_của", "của_100")
    assert parse_stopwords("\n".join(stored)) == stored
