import pickle
import unicodedata

import numpy as np
import pytest
from sklearn.feature_extraction.text import CountVectorizer, TfidfVectorizer
from sklearn.naive_bayes import MultinomialNB
from sklearn.pipeline import make_pipeline

import phanloai
from phanloai import VietnameseVectorizer
from phanloai.text.spelling import standard, strip_diacritics

BANK = "Ngân hàng giảm lãi suất"
BANK_1258 = b"Ng\xe2n h\xe0ng gia\xd2m la\xdei su\xe2\xect".decode("cp1258")


def features(text, **settings):
    vectorizer = VietnameseVectorizer(**{"weighting": "counts", "keep": "all"} | settings)
    counts = vectorizer.fit_transform([text]).toarray()[0]
    return dict(zip(vectorizer.get_feature_names_out(), counts.tolist(), strict=True))


@pytest.mark.parametrize("keep", ["all", "content", "nouns"])
@pytest.mark.parametrize(
    ("typed", "clean"),
    [
        ("Bộ quan tâm sức khỏe, văn hóa và hòa bình, thủy sản", "Bộ quan tâm sức khoẻ, văn hoá và hoà bình, thuỷ sản"),
        ("Sinh viên Đaị học đạt chất lựơng cao", "Sinh viên Đại học đạt chất lượng cao"),
        (unicodedata.normalize("NFD", BANK), BANK),
        (BANK_1258, BANK),
        ("Ðầu tư vào Ðà Nẵng", "Đầu tư vào Đà Nẵng"),
        *((f"{mark}Ng{mark}ân {mark}hàng{mark} giảm {mark} lãi suất", BANK) for mark in "\u200b\u00ad\ufeff\0\udc80"),
        (BANK.replace(" ", "\u00a0") + "\r\nhọc sinh\r\n", BANK + "\nhọc sinh\n"),
        (BANK.replace(" ", "\u200b"), BANK),
        ("\u00ad".join(BANK + " Messi"), BANK + " Messi"),
        (BANK.title(), BANK),
        (BANK.upper(), BANK),
        ("Ngân_hàng giảm lãi_suất", BANK),
    ],
)
def test_text_as_it_is_typed_has_the_features_of_the_clean_text(typed, clean, keep):
    assert features(typed, keep=keep, bigrams=True) == features(clean, keep=keep, bigrams=True)


def test_one_letter_syllables_stay():
    assert {"ô_tô", "y_tế"} <= set(features("Mua ô tô cho trạm y tế"))


def test_digits_punctuation_and_addresses_are_not_features():
    found = features("Ngày 2/9/2025 TP.HCM có 61% ca Covid-19 ___ a@b.vn https://b.vn/x")
    assert set(found) == {"ngày", "tp", "hcm", "có", "ca", "covid"}


def test_filters():
    text = "Các ngân hàng đã giảm lãi suất"
    assert set(features(text)) == {"các", "ngân_hàng", "đã", "giảm", "lãi_suất"}
    assert set(features(text, keep="content")) == {"ngân_hàng", "giảm", "lãi_suất"}
    assert set(features(text, keep="nouns")) == {"ngân_hàng", "lãi_suất"}
    assert set(features(text, keep="content", stopwords=["Ngân hàng", "lãi_suất"])) == {"các", "đã", "giảm"}
    assert set(features(text, keep="content", unit="syllables")) == {"ngân", "hàng", "giảm", "lãi", "suất"}


def test_bigrams_cross_neither_stop_words_nor_punctuation():
    found = features("Ngân hàng đã giảm lãi suất, học sinh vui", keep="content", bigrams=True)
    assert {term for term in found if " " in term} == {"giảm lãi_suất", "học_sinh vui"}


def test_the_lead_counts_more():
    found = features("vàng" + " ," * 50 + " bạc", lead=True)
    assert found == {"vàng": 5, "bạc": 1}


@pytest.mark.parametrize(
    ("weighting", "reference"),
    [
        ("presence", lambda **shared: CountVectorizer(binary=True, **shared)),
        ("counts", CountVectorizer),
        ("tfidf", lambda **shared: TfidfVectorizer(sublinear_tf=True, **shared)),
    ],
)
def test_the_matrix_equals_scikit_learns_on_the_same_words(examples, weighting, reference):
    def analyzer(text):
        words = (word.rstrip(".") for word in phanloai.segment([text])[0] if word[0].isalpha())
        return ["_".join(map(standard, word.split("_"))) for word in words]

    texts = [text for text, _ in examples]
    ours = VietnameseVectorizer(keep="all", weighting=weighting, min_articles=2)
    theirs = reference(analyzer=analyzer, min_df=2)
    fitted, expected = ours.fit_transform(texts[::2]), theirs.fit_transform(texts[::2])
    order = [ours.vocabulary_[term] for term in theirs.get_feature_names_out()]
    assert len(order) == fitted.shape[1]
    np.testing.assert_allclose(fitted[:, order].toarray(), expected.toarray(), atol=1e-6)
    np.testing.assert_allclose(ours.transform(texts)[:, order].toarray(), theirs.transform(texts).toarray(), atol=1e-6)


def test_in_a_pickled_pipeline(examples):
    texts, labels = zip(*examples, strict=True)
    pipeline = make_pipeline(VietnameseVectorizer(), MultinomialNB(alpha=0.1)).fit(texts, labels)
    assert pickle.loads(pickle.dumps(pipeline)).predict([BANK]).tolist() == ["kinh-doanh"]


@pytest.mark.parametrize("unit", ["words", "syllables"])
@pytest.mark.parametrize("change", [str, strip_diacritics])
@pytest.mark.parametrize("phrase", ["trí tuệ nhân tạo", "ngân hàng giảm lãi suất", "mua xe"])
def test_a_stop_phrase_is_dropped_however_it_is_segmented(phrase, change, unit):
    options = {"stopwords": [phrase, "mua xe máy cũ"], "bigrams": True, "unit": unit}
    assert features(change(f"học sinh {phrase} hôm nay"), **options) == features(change("học sinh, hôm nay"), **options)


def test_the_words_of_a_stop_phrase_count_elsewhere():
    text = "trí tuệ nhân tạo, trí tuệ, nhân tạo"
    assert features(text, stopwords=["trí tuệ nhân tạo"]) == {"trí_tuệ": 1, "nhân_tạo": 1}
