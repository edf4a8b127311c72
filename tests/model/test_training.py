import unicodedata

import numpy as np
import pytest
from sklearn.naive_bayes import BernoulliNB, ComplementNB, MultinomialNB
from sklearn.svm import LinearSVC

import phanloai
from phanloai import Settings, VietnameseVectorizer
from phanloai.errors import InputError, SettingsError
from phanloai.features.corpus import segment_corpus
from phanloai.features.reprints import group_reprints
from phanloai.model.calibration import fit_log_inverse_temperatures, held_out_parts
from phanloai.model.parameters import Constants
from phanloai.settings import CHOICES
from phanloai.text.spelling import strip_diacritics


@pytest.mark.parametrize("bigrams", [False, True])
@pytest.mark.parametrize(
    ("classifier", "weighting", "reference"),
    [
        ("multinomial-nb", "counts", MultinomialNB),
        ("multinomial-nb", "tfidf", MultinomialNB),
        ("bernoulli-nb", "presence", BernoulliNB),
        ("complement-nb", "counts", ComplementNB),
    ],
)
def test_the_scorer_gives_scikit_learns_probabilities(examples, classifier, weighting, reference, bigrams):
    texts, labels = zip(*examples[2::2], strict=True)
    new = [text[:length] for text, _ in examples[1::2] for length in (60, 9999)]
    shared = {"weighting": weighting, "bigrams": bigrams, "min_articles": 1}
    model = phanloai.train(examples[2::2], Settings(classifier=classifier, smoothing=0.7, calibrate=False, **shared))
    vectorizer = VietnameseVectorizer(**shared)
    expected = (
        reference(alpha=0.7).fit(vectorizer.fit_transform(texts), labels).predict_proba(vectorizer.transform(new))
    )
    np.testing.assert_allclose(model.probabilities(new), expected, atol=1e-4)
    ranked = [[one.confidence, *(share for _, share in one.alternatives)] for one in model.classify(new)]
    np.testing.assert_allclose(ranked, -np.sort(-expected)[:, :3], atol=1e-4)


@pytest.mark.parametrize("articles", [12, 78])
def test_the_linear_svm_decides_as_scikit_learns(examples, articles):
    texts, labels = zip(*examples[:articles:2], strict=True)
    new = [text for text, _ in examples[1:articles:2]]
    vectorizer = VietnameseVectorizer(bigrams=True)
    svm = LinearSVC(class_weight="balanced").fit(vectorizer.fit_transform(texts), labels)
    model = phanloai.train(examples[:articles:2], Settings(classifier="linear-svm"))
    assert [one.topic for one in model.classify(new)] == svm.predict(vectorizer.transform(new)).tolist()


def test_the_worked_multinomial_example():
    def text(counts):
        words = ("huy chương", "đại hội", "chiến tranh", "cổ vũ")
        return "".join(f"{word}, " * count for word, count in zip(words, counts, strict=True))

    sport, politics = (
        [(42, 25, 7, 56), (33, 40, 8, 48), (28, 32, 9, 60)],
        [(10, 28, 45, 2), (11, 25, 22, 4), (8, 22, 30, 1)],
    )
    examples = [(text(row), "Thể thao") for row in sport] + [(text(row), "Chính trị") for row in politics]
    model = phanloai.train(examples, Settings(classifier="multinomial-nb", smoothing=0, calibrate=False))
    sums = dict(zip(model.terms, model.parameters.features.sums.tolist(), strict=True))
    assert sums == {"huy_chương": [29, 103], "đại_hội": [75, 97], "chiến_tranh": [97, 24], "cổ_vũ": [7, 164]}
    (prediction,) = model.classify([text((23, 40, 15, 50))])
    assert prediction.topic == "Thể thao"
    assert np.log(prediction.alternatives[0].confidence) == pytest.approx(-267.835 + 171.450, abs=2e-3)


def test_calibration_recovers_a_known_temperature_for_each_length():
    random = np.random.default_rng(0)
    known, scores = random.choice([4, 256], 20_000), random.normal(size=(20_000, 4))
    truths = (scores * np.where(known == 4, 0.5, 3)[:, None] + random.gumbel(size=scores.shape)).argmax(axis=1)
    found = fit_log_inverse_temperatures(scores, known, truths, Constants())
    assert np.exp(found[[1, 4]]) == pytest.approx([0.5, 3], rel=0.08)


def test_copies_are_held_out_together(examples):
    texts = [text for text, _ in examples]
    corpus = segment_corpus(texts + [f"{text.upper()} Theo Tuổi Trẻ" for text in texts], with_tags=False)
    parts = held_out_parts(group_reprints(corpus), np.arange(156) % 78 // 6, np.arange(156) % 4)
    assert (np.sum(parts, axis=0) == 2).all()  # with a fifth, and with an outlet
    assert all((part[:78] == part[78:]).all() for part in parts)


def test_reprints_do_not_make_a_model_surer(examples):
    shuffled = [(text, "ab"[place % 2]) for place, (text, _) in enumerate(examples)]
    model = phanloai.train(shuffled + [(f"{text} Theo Tuổi Trẻ", label) for text, label in shuffled])
    assert np.mean([one.confidence for one in model.classify([text for text, _ in shuffled])]) < 0.95


@pytest.mark.parametrize("classifier", CHOICES["classifier"])
def test_one_article_a_topic_is_enough(classifier):
    examples = [("Đội bóng ghi bàn thắng", "sport"), ("Ngân hàng giảm lãi suất", "money")]
    model = phanloai.train(examples, Settings(classifier=classifier))
    assert [one.topic for one in model.classify(["lãi suất tăng", "một bàn thắng đẹp"])] == ["money", "sport"]


@pytest.mark.parametrize(
    ("examples", "message"),
    [
        ([], "no article"),
        ([("đội bóng", "a"), ("cầu thủ", "a"), ("123", "b")], "only one topic, 'a'"),
        ([("và của", "a"), ("đã được", "b")], "No word is left"),
        ([("đội bóng", str(number)) for number in range(1001)], "label column"),
    ],
)
def test_a_corpus_that_cannot_teach_is_refused(examples, message):
    with pytest.raises(InputError, match=message):
        phanloai.train(examples, Settings(kind="articles"))


@pytest.mark.parametrize(
    "wrong",
    [
        {"keep": "noun"},
        {"features": 0},
        {"features": "5"},
        {"smoothing": -1},
        {"stopwords": "và"},
        {"stopwords": iter(["và"])},
        {"bigrams": "no"},
    ],
)
def test_a_wrong_setting_is_named(wrong):
    with pytest.raises(SettingsError, match=next(iter(wrong))):
        Settings(**wrong)


@pytest.mark.parametrize(
    ("examples", "message"),
    [
        ({"text": [], "label": []}, "pair"),
        ([("đội bóng", "a"), ("lãi suất", ["b"])], "Example 2 has"),
        ([("The match ended level", "a"), ("Shares rose sharply", "b")], "no article in Vietnamese"),
    ],
)
def test_examples_that_would_mislead_are_refused(examples, message):
    with pytest.raises(InputError, match=message):
        phanloai.train(examples, Settings(kind="articles"))


def test_a_model_of_text_without_diacritics_reads_text_with_them(examples):
    model = phanloai.train((strip_diacritics(text), label) for text, label in examples)
    assert [one.topic for one in model.classify(text for text, _ in examples)] == [label for _, label in examples]


@pytest.mark.parametrize("accented", [0, 9])
def test_a_corpus_mostly_without_diacritics_is_learnt_and_updated_without_them(examples, accented):
    stripped = [(strip_diacritics(text), label) for text, label in examples]
    whole = phanloai.train(stripped[:72])
    model = phanloai.train(examples[:accented] + stripped[accented:72])
    assert model.fingerprint == whole.fingerprint
    assert phanloai.update(model, examples[72:]).fingerprint == phanloai.update(whole, stripped[72:]).fingerprint


def test_spellings_of_one_label_are_one_topic_in_any_order(examples):
    spellings = ["Thể thao", unicodedata.normalize("NFD", "Thể thao"), "THỂ THAO", "Xe ", "Xe", "xe"]
    pairs = [(text, label) for (text, _), label in zip(examples, spellings, strict=False)]
    assert phanloai.train(pairs).articles == phanloai.train(pairs[::-1]).articles == {"Thể thao": 3, "xe": 3}
    assert phanloai.update(phanloai.train(pairs), [("Trận đấu hòa", "the-thao")]).articles["Thể thao"] == 4


def test_a_users_stop_words_hold_under_keep_all(examples):
    terms = phanloai.train(examples, Settings(keep="all", stopwords=("học sinh",))).terms
    assert "của" in terms and "học_sinh" not in terms
    assert "học_sinh" in phanloai.train(examples, Settings(keep="all")).terms


def test_calibration_lowers_the_confidence_of_a_model_that_learnt_noise(examples):
    noise = [(text, "ab"[number % 2]) for number, (text, _) in enumerate(examples)]
    new = [text for text, _ in noise[60:]]
    raw, calibrated = (
        phanloai.train(noise[:60], Settings(classifier="multinomial-nb", calibrate=calibrate)).probabilities(new)
        for calibrate in (False, True)
    )
    assert raw.max(axis=1).mean() > 0.9 > 0.6 > calibrated.max(axis=1).mean()
