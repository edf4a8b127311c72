"""Words that the user decides: typed with underscores, or listed in a dictionary."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

import phanloai
from phanloai.errors import SettingsError
from phanloai.text.word_lists import parse_dictionary, standard_compounds

COMPOUNDS = ["tín chỉ carbon", "tín chỉ carbon rừng", "công nghiệp 4.0", "Covid-19", "3 tại chỗ"]
SYLLABLES = st.sampled_from(["học", "sinh", "viên", "ngân", "hàng", "Hà", "Nội"])


def words(text, dictionary=COMPOUNDS):
    return " ".join(phanloai.segment([text], dictionary=dictionary)[0])


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Bán TÍN CHỈ Carbon cho doanh nghiệp", "Bán TÍN_CHỈ_Carbon cho doanh_nghiệp"),
        ("giá tín chỉ carbon rừng tăng", "giá tín_chỉ_carbon_rừng tăng"),
        ("ban tin chi carbon cho doanh nghiep", "ban tin_chi_carbon cho doanh_nghiep"),
        ("thời công nghiệp 4.0, dịch COVID-19 và 3 tại chỗ", "thời công_nghiệp_4.0 , dịch COVID-19 và 3_tại_chỗ"),
        ("tín chỉ, carbon", "tín_chỉ , carbon"),
        ("uy_tín chỉ carbon", "uy_tín chỉ carbon"),
        ("học_sinh học sinh_học", "học_sinh học sinh_học"),
    ],
)
def test_the_users_words_overrule_the_segmenter(text, expected):
    assert words(text) == expected


@given(st.lists(st.lists(SYLLABLES, min_size=2, max_size=4), min_size=1))
def test_typed_words_are_the_words_and_the_terms(compounds):
    typed = ["_".join(syllables) for syllables in compounds]
    assert phanloai.segment([" ".join(typed)]) == [typed]
    vectorizer = phanloai.VietnameseVectorizer(keep="all", min_articles=1).fit([" ".join(typed)])
    assert set(vectorizer.get_feature_names_out()) == {word.lower() for word in typed}


@pytest.mark.parametrize("kind", ["articles", "short"])
def test_a_model_keeps_its_dictionary(tmp_path, kind):
    examples = [(f"{verb} tín chỉ carbon và công nghiệp 4.0", "xanh") for verb in ("mua", "bán", "đổi")]
    examples += [(f"sinh viên {verb} tín chỉ", "hoc") for verb in ("học", "nợ", "thiếu")]
    settings = phanloai.Settings(dictionary=COMPOUNDS, bigrams=False, kind=kind, unit="words")
    phanloai.train(examples, settings).save(tmp_path / "model")
    model = phanloai.update(phanloai.load(tmp_path / "model"), [(f"{n} làm 3 tại chỗ", "xanh") for n in ("thợ", "ca")])
    assert {"tín_chỉ_carbon", "công_nghiệp_4.0", "3_tại_chỗ"} <= set(model.terms) and "carbon" not in model.terms
    for text in ("tín chỉ carbon", "tin chi carbon"):
        (prediction,) = model.classify([text], explain=True)
        assert (prediction.topic, [one.word for one in prediction.evidence]) == ("xanh", ["tín_chỉ_carbon"])


@pytest.mark.parametrize("form", ["{}", "- {}", '"{}"', "7. {}", "{}\t12", "{} 12", " {}. # mine"])
def test_a_dictionary_as_people_write_it(form):
    listed = "\r\n".join(map(form.format, ["Tín_chỉ  Carbon", "hoà giải cơ sở", "xe điện"]))
    assert parse_dictionary(listed) == ("hòa giải cơ sở", "tín chỉ carbon", "xe điện")


def test_a_number_that_only_some_words_have_is_part_of_them():
    assert parse_dictionary("quận 1\nxe điện\n3 tại chỗ") == ("3 tại chỗ", "quận 1", "xe điện")


@pytest.mark.parametrize(
    ("listed", "expected"),
    [
        ("iPhone 13\niPhone 14\nquận 1", ("iphone 13", "iphone 14", "quận 1")),
        ("1. công nghiệp 4.0\n2. xe điện\n3. tín chỉ", ("công nghiệp 4.0", "tín chỉ", "xe điện")),
        ("1 xe điện 30\n2 tín chỉ 20\n3 lãi suất 10", ("lãi suất", "tín chỉ", "xe điện")),
    ],
)
def test_only_a_table_of_frequencies_loses_its_numbers(listed, expected):
    assert parse_dictionary(listed) == expected


@given(st.lists(st.sampled_from(["Hoà", "quận", "1", "2.", "4.0", " ", "\n", "_", "-", ")", "#"])).map("".join))
def test_a_dictionary_that_is_read_again_stays_the_same(listed):
    compounds = standard_compounds(listed)
    assert (
        standard_compounds("\n".join(compounds))
        == compounds
        == phanloai.Settings(dictionary=compounds).resolved().dictionary
    )


def evidence(text, kind, dictionary=()):
    """The terms of a model that has learnt the text, and those that it then finds in it."""
    examples = [(f"{text} và {noun}", "a") for noun in ("gạo", "muối")] + [("đội bóng thắng", "b"), ("thua đậm", "b")]
    model = phanloai.train(examples, phanloai.Settings(kind=kind, dictionary=dictionary, bigrams=False, unit="words"))
    return model.terms, [one.word for one in model.classify([text], explain=True)[0].evidence]


@pytest.mark.parametrize("kind", ["articles", "short"])
@pytest.mark.parametrize(
    ("word", "term"),
    [("TP. Hồ Chí Minh", "tp_hồ_chí_minh"), ("5G", "5g"), ("1000 năm Thăng Long", "1000_năm_thăng_long")],
)
def test_a_word_with_figures_or_an_abbreviation_is_one_term(kind, word, term):
    assert term in evidence(f"nói về {word}", kind, [word])[1]


def test_a_compound_without_its_diacritics_is_found_among_foreign_words():
    assert "tin_chi_carbon" in words("check tin chi carbon market price today with the world bank")


@pytest.mark.parametrize("kind", ["articles", "short"])
def test_an_underscore_makes_no_term_of_a_telephone_number_or_an_address(kind):
    text = "gọi_0912345678, 0912_345_678_nhé, liên_hệ_lan@tin.example, xem_http://tin.example/a vào ngày_30_4"
    terms, found = evidence(text, kind)
    assert not [term for term in terms if "0912" in term or "example" in term]
    assert {"liên_hệ", "ngày_30\uff3f4"} <= set(found)


def test_what_cannot_be_a_dictionary_is_refused():
    with pytest.raises(SettingsError, match="list of words"):
        phanloai.Settings(dictionary="words.txt")
    with pytest.raises(SettingsError, match="no dictionary"):
        phanloai.segment(["xe điện"], dictionary=COMPOUNDS, normalize=False)
