"""Training suits its corpus. The reviews here are model-written."""

import logging
import pickle
import random
from itertools import product

import numpy as np
import pytest

import phanloai
from phanloai import Settings, TopicClassifier
from phanloai.errors import InputError
from phanloai.evaluation.comparison import compare
from phanloai.features import corpus as corpus_module
from phanloai.model.stages import stages
from phanloai.reasons import ReasonCode
from phanloai.text.negation import NEGATIONS
from phanloai.text.spelling import strip_diacritics
from phanloai.text.word_lists import bundled_stopwords
from scripts.corpora import read

THINGS, PRAISE = ("Sản phẩm", "Máy", "Áo", "Hàng", "Màn hình"), ("tốt", "đẹp", "bền", "ổn")
TERSE = {
    "good": ["sp ok, ship nhanh", "ok", "👍👍", "10/10", "5 sao", "good, very nice", "iu shop wa :))", "dep lam"],
    "bad": ["sp fake, ship lau vl", "👎", "1/10", "1 sao", "bad, so bad", "chan wa :((", "te lam"],
}
REVIEWS = [
    *((f"{thing} {word}{end}", "good") for thing, word, end in product(THINGS, PRAISE, ("", " lắm", " 😍"))),
    *((f"{thing} {no} {word}", "bad") for thing, no, word in product(THINGS[1:], ("không", "chưa được"), PRAISE)),
    *((text, label) for label, texts in TERSE.items() for text in texts * 2),
    ("Shop ok, ship nhanh :)) good", "good"),
    ("Hàng fake, bad, te :((", "bad"),
]
ENGLISH = "The central bank cut its rates on Monday, and shares rose in the hours that followed."


@pytest.fixture(scope="module")
def model():
    return phanloai.train(REVIEWS)


def topics(model, texts):
    return [one.topic for one in model.classify(texts)]


def test_the_kind_suits_the_corpus_and_is_announced(examples, caplog):
    headlines = [(text.splitlines()[0], label) for text, label in examples]
    tickets = [(f"{text} Mình thấy không ổn, rất mong shop xem lại ạ. " * 12, label) for text, label in REVIEWS[::6]]
    plain = [(strip_diacritics(text), label) for text, label in REVIEWS]
    for corpus, kind in ((examples, "articles"), (headlines, "short"), (tickets, "short"), (plain, "short")):
        caplog.clear()
        with caplog.at_level(logging.INFO, "phanloai"):
            assert phanloai.train(corpus, Settings(calibrate=False)).settings.kind == kind
        assert sum(f"so chose --kind {kind}" in message for message in caplog.messages) == 1


def test_a_long_stream_is_chosen_for_as_it_comes(examples, model, monkeypatch):
    monkeypatch.setattr(corpus_module, "_ENOUGH_TOKENS", 100)
    assert phanloai.train(REVIEWS).fingerprint == model.fingerprint
    assert phanloai.train(examples).fingerprint == phanloai.train(examples, Settings(kind="articles")).fingerprint


@pytest.mark.parametrize("given", [{"keep": "content"}, {"unit": "words"}, {"lead": True}, {"bigrams": False}])
def test_each_option_holds_by_itself(model, given):
    chosen = vars(phanloai.train(REVIEWS, Settings(**given)).settings)
    assert chosen | {"stopwords": ()} == vars(model.settings) | given


def test_a_given_kind_holds_and_the_estimator_chooses_as_train_does(model):
    assert phanloai.train(REVIEWS, Settings(kind="articles")).settings == Settings().resolved()
    assert TopicClassifier().fit(*zip(*REVIEWS, strict=True)).model_.fingerprint == model.fingerprint


def test_the_order_does_not_matter_even_among_copies():
    reviews = [*REVIEWS, *((text + mark, label) for text, label in REVIEWS[:9] for mark in "!?")]
    assert phanloai.train(reviews).fingerprint == phanloai.train(reviews[::-1]).fingerprint


@pytest.mark.parametrize("settings", [Settings(), Settings(keep="content"), Settings(kind="articles")])
def test_negation_turns_a_review_round(settings):
    texts = ["Sản phẩm tốt", "Sản phẩm không tốt", "San pham khong tot"]
    assert topics(phanloai.train(REVIEWS, settings), texts) == ["good", "bad", "bad"]


def test_one_negation_teaches_the_others(model):
    assert topics(model, ["Áo ko tốt", "Máy chẳng hề đẹp", "Máy hổng đẹp", "Máy chả sang"]) == ["bad"] * 4
    assert {"không …", "không … tốt"} <= set(model.terms)


def test_a_negated_word_of_two_syllables_does_not_count_as_itself():
    model = phanloai.train([*REVIEWS, *((f"{thing} rất hài lòng", "good") for thing in THINGS)])
    assert topics(model, ["hài lòng", "chưa hài lòng", "không được hài lòng"]) == ["good", "bad", "bad"]
    assert "hài_lòng" not in dict(stages(model, "chưa hài lòng").features)


def test_one_text_teaches_a_negated_word_but_does_not_spell_it():
    model = phanloai.train([*REVIEWS, ("Loa không tệ", "good")])
    assert "không … tệ" not in model.terms
    for text, term in (("Áo chẳng tệ", "không … tệ"), ("Ao khong te", "khong … te")):
        assert term in dict(stages(model, text).features)
    assert model.probabilities(["Áo chẳng tệ"])[0, 1] > model.probabilities(["Áo chẳng sang"])[0, 1]


def test_a_text_with_few_diacritics_keeps_its_negation_and_its_stop_words(model):
    found = dict(stages(model, "sp không tốt, ship lau qua di, shop ban hang ki ghe, lan sau nghi mua luon").features)
    assert "không … tốt" in found and "tốt" not in found
    text = "sp tốt, ship nhanh, shop ban hang ok, lan sau mua tiep"
    assert "tốt" not in phanloai.train([*REVIEWS, (text, "good")], Settings(stopwords=("tốt",))).terms


def test_a_plain_classifier_sees_negation_too():
    assert "không … tốt" in phanloai.train(REVIEWS, Settings(classifier="multinomial-nb")).terms


def test_a_word_of_one_text_is_spelt_out_only_if_it_has_two_letters():
    model = phanloai.train([*REVIEWS, ("hu", "bad"), ("anh Tuấn x7q2", "good")])
    assert topics(model, ["hu", "x7q2"]) == ["bad", None] and "tuấn" not in model.terms


def test_a_tiny_corpus_that_misleads_when_held_out_still_gives_some_confidence():
    things = (*THINGS, "Giày", "Loa", "Pin", "Quạt", "Bàn")
    words = {"good": "tốt đẹp bền ổn nhanh êm sáng khoẻ mát chắc", "bad": "tệ xấu hư dở chậm ồn tối yếu nóng lỏng"}
    reviews = [(" ".join(pair), label) for label in words for pair in zip(things, words[label].split(), strict=True)]
    (prediction,) = phanloai.train(reviews).classify(["tốt đẹp"])
    assert prediction.topic == "good" and prediction.confidence > 0.55


def test_only_a_list_that_names_a_negation_drops_it():
    assert not {syllable for word in bundled_stopwords() for syllable in word.split("_")} & set(NEGATIONS)
    text = ["hang chua dep, dung mua, khong tot"]

    def terms(*stopwords):
        vectorizer = phanloai.VietnameseVectorizer(unit="syllables", stopwords=stopwords)
        return set(vectorizer.fit(text).get_feature_names_out())

    assert {"chua", "dung", "khong"} <= terms("chùa", "dùng", "khổng")
    assert not terms("chưa", "khong") & {"chua", "khong"}
    assert "không" not in phanloai.train(REVIEWS, Settings(stopwords=("không",))).terms


def test_what_it_was_trained_on_is_neither_left_out_nor_refused(model):
    assert sum(model.articles.values()) == len(REVIEWS)
    for label, texts in TERSE.items():
        assert topics(model, texts) == [label] * len(texts)
    assert topics(model, ["👍🏽", "👎🏿👎🏿👎🏿", "okkk", "đẹppp quáaa", ":((((("]) == [
        "good",
        "bad",
        "good",
        "good",
        "bad",
    ]


def test_it_still_refuses_what_it_cannot_read(model):
    garbled = "Sản phẩm không tốt".encode().decode("latin-1")
    assert [one.reason_code for one in model.classify(["", ENGLISH, garbled, "🦕", "lmaooo"])] == [
        ReasonCode.NO_WORDS,
        ReasonCode.FOREIGN,
        ReasonCode.LEGACY_ENCODING,
        ReasonCode.NO_KNOWN_WORDS,
        ReasonCode.NO_KNOWN_WORDS,
    ]


@pytest.mark.parametrize(
    ("texts", "reason"),
    [
        (["Great phone", "Awful battery", "Works well", "Broke quickly"], "not look like Vietnamese"),
        (["S¶n phÈm kh«ng tèt", "M¸y ch¹y rÊt m\xadît"] * 2, "TCVN3"),
    ],
)
def test_a_wholly_foreign_or_garbled_corpus_gets_a_reason(texts, reason, caplog):
    with pytest.raises(InputError, match="no article in Vietnamese"):
        phanloai.train(zip(texts, "abab", strict=True))
    assert reason in caplog.text


def test_symbols_are_shown_and_survive_a_file_and_an_update(model, tmp_path):
    model.save(tmp_path / "model")
    updated = phanloai.update(phanloai.load(tmp_path / "model"), [("🤬", "bad"), ("Áo 🤬 -_-", "bad")])
    assert updated.settings == model.settings
    assert {"😍", "👍", "10/10", ":))", "🤬", "-＿-"} <= set(pickle.loads(pickle.dumps(updated)).terms)
    assert "😍" in dict(updated.top_words()["good"])
    assert [one.word for one in updated.classify(["🤬"], explain=True)[0].evidence] == ["🤬"]
    text = "Áo đẹppp👍🏽 :)))) ❤\ufe0f"
    shown = stages(updated, text).words
    assert [word.text for word in shown] == ["Áo", "đẹppp", "👍🏽", ":))))", "❤\ufe0f"]
    assert "".join(word.gap + word.text for word in shown) == text and {word.role for word in shown} == {"kept"}


def test_what_one_text_holds_is_not_stored():
    secret = "Giao tới 4721 Zorblax, gọi 0912 345 678"
    phones = [(f"{start} 0987654321", "bad") for start in ("Gọi", "Nhắn")]
    model = phanloai.train([*REVIEWS, (secret, "bad"), (f"{secret}!!", "bad"), *phones])
    assert not any(part in term for term in model.terms for part in ("4721", "zorblax", "0912", "678", "0987"))
    assert topics(model, ["4721", "0912", "0987654321"]) == [None] * 3


def test_texts_that_differ_in_an_emoji_or_a_figure_are_not_copies():
    test = [("3 sao", "bad"), ("Máy tốt 👎", "bad"), ("5 SAO!", "good")]
    assert compare(REVIEWS, test, features="all").overlap == 1


def test_a_common_topic_is_likelier_also_after_an_update():
    common, rare = ([(f"Máy bình thường {n}", label) for n in range(count)] for label, count in (("a", 90), ("b", 10)))
    model = phanloai.train(common + rare, Settings(calibrate=False))
    assert model.probabilities(["Máy bình thường"])[0, 0] > 0.75
    assert phanloai.update(model, rare * 40).probabilities(["Máy bình thường"])[0, 0] < 0.6


def test_real_feedback_and_an_update_of_it(shared):
    rows = [(row.text, row.label) for row in read("feedback-train", shared / "data")]
    random.Random(0).shuffle(rows)
    texts, truth = zip(*rows[:3_000], strict=True)
    first = phanloai.train(rows[3_000:5_000])
    updated = first
    for start in range(5_000, 10_000, 1_000):
        updated = phanloai.update(updated, rows[start : start + 1_000])
    before, after = (np.mean(np.array(topics(model, texts)) == truth) for model in (first, updated))
    assert before > 0.885 and after > before
