"""The bundled model, on text as it is really typed."""

import math
import pickle
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import phanloai
from phanloai.features.corpus import segment_corpus
from phanloai.model.model import BUNDLED
from phanloai.sources.article import Article
from phanloai.text.spelling import strip_diacritics


@pytest.fixture(scope="module")
def model():
    return phanloai.load()


def test_the_bundled_model_is_small_and_has_thirteen_named_topics(model):
    assert BUNDLED.stat().st_size <= 15_000_000
    assert len({model.registry().name(topic) for topic in model.topics} - set(model.topics)) == 13


@pytest.mark.parametrize(
    ("change", "least"), [(str, 0.85), (strip_diacritics, 0.8), (lambda text: text.partition("\n")[0], 0.7)]
)
def test_it_knows_the_sample(model, examples, change, least):
    predictions = model.classify(change(text) for text, _ in examples)
    assert np.mean([one.topic == label for one, (_, label) in zip(predictions, examples, strict=True)]) >= least


@pytest.mark.parametrize(
    "text",
    [
        "Ngân Hàng Giảm Lãi Suất",
        "NGÂN HÀNG GIẢM LÃI SUẤT",
        "ngân_hàng giảm lãi_suất",
        "Ngân hàng \udc80 giảm lãi suất",
        "Ngan hang giam lai suat cho doanh nghiep",
    ],
)
def test_awkward_text_gets_the_topic_of_the_plain_text(model, text):
    assert model.classify([text])[0].topic == "kinh-doanh"


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("", "no words"),
        ("12 345 6,7 %", "no words"),
        ("Ng©n hµng gi¶m l·i suÊt", "TCVN3"),
        ("Ngaân haøng giaûm laõi suaát", "VNI"),
        ("Ngân hàng giảm lãi suất cho doanh nghiệp".encode().decode("latin-1"), "wrongly decoded"),
        ("The central bank cut its rates on Monday, and shares rose in the hours that followed.", "not look like"),
        ("Visitors to Hà Nội, Đà Nẵng and Hội An rose sharply this year, officials said.", "not look like"),
        ("test", "not look like"),
        ("Man held in the city after a long chase", "not look like"),
        ("Le gouvernement a annoncé une baisse des impôts à partir de l'été prochain.", "not look like"),
        ("O banco central não vai subir os juros, e só há uma razão para isso.", "not look like"),
        ("Pemerintah akan menurunkan harga bahan bakar pada bulan ini", "not look like"),
        ("中央银行周一下调了利率。", "not look like"),
        ("và của những", "none of the text's words"),
    ],
)
def test_a_text_without_a_topic_gets_a_reason(model, text, reason):
    (prediction,) = model.classify([text], explain=True)
    assert (prediction.topic, prediction.confidence, prediction.alternatives) == (None, None, ())
    assert reason in prediction.reason


@pytest.mark.parametrize("text", ["Arsenal thắng Chelsea 2-0", "Messi và Ronaldo ghi bàn", "bóng đá"])
def test_foreign_names_do_not_make_a_headline_foreign(model, text):
    assert model.classify([text])[0].topic == "the-thao"


def test_the_evidence_is_the_real_score():
    examples = [("đội bóng, bàn thắng, cầu thủ", "sport"), ("ngân hàng, lãi suất, cổ phiếu", "money")]
    model = phanloai.train(examples, phanloai.Settings(kind="articles"))
    (prediction,) = model.classify(["cầu thủ, bàn thắng"], explain=True)
    assert {one.word for one in prediction.evidence} == {"cầu_thủ", "bàn", "thắng"}
    odds = prediction.confidence / prediction.alternatives[0].confidence
    assert sum(one.weight for one in prediction.evidence) == pytest.approx(math.log(odds), rel=1e-4)


def test_every_way_in_agrees_from_any_thread(model, examples):
    texts = [
        change(text)
        for text, _ in examples
        for change in (str, strip_diacritics, lambda text: text[:40], lambda text: "")
    ]
    alone = [model.classify([text], explain=True)[0] for text in texts]
    with ThreadPoolExecutor(4) as pool:
        for together in pool.map(lambda _: model.classify(texts * 8, explain=True), range(4)):
            assert together == alone * 8
    articles = [Article(place, text) for place, text in enumerate(texts)]
    assert list(model.classify_articles(articles, explain=True)) == list(zip(articles, alone, strict=True))
    results = model.predictor.score_segmented(segment_corpus(texts, with_tags=False))
    assert results.probabilities[:, 0].tolist() == [one.confidence or 0 for one in alone]


@given(st.lists(st.text(st.characters() | st.sampled_from(" _.\nđàn\u0301\udc80"), max_size=40), max_size=5))
def test_any_text_gets_a_topic_or_a_reason(model, texts):
    predictions = model.classify(texts, explain=True)
    assert len(predictions) == len(texts)
    assert all((one.topic is None) != (one.reason is None) for one in predictions)
    assert all(0 < one.confidence <= 1 for one in predictions if one.topic)


def test_a_headline_of_one_unknown_word_is_scored_by_its_syllables(model):
    assert phanloai.segment(["Bão Kalimo"]) == [["Bão_Kalimo"]]
    assert model.classify(["Bão Kalimo"])[0] == model.classify(["Bão"])[0] != model.classify([""])[0]


def test_no_argument_reaches_a_kernel_unchecked():
    """In a process of its own, as the fault is a crash."""
    script = """
import itertools, numpy, phanloai
class Longer(str):
    def __len__(self): return 10**9
texts = ["Ngân hàng giảm lãi suất", Longer("Đội tuyển thắng trận"), numpy.str_("gia vang tang manh")]
bundled = phanloai.load()
for first, second in itertools.permutations([None, True, 0, "yes", numpy.bool_(True), 2.5], 2):
    model = phanloai.Model(bundled.settings, bundled.parameters)
    model.classify(texts[:1], explain=first)
    assert model.classify(texts, explain=second) == bundled.classify(map(str, texts), explain=bool(second))
"""
    assert subprocess.run([sys.executable, "-c", script], check=False).returncode == 0


def test_nothing_that_a_model_hands_out_can_change_it(examples):
    model, texts = phanloai.train(examples[:18]), [text for text, _ in examples[:18]]
    before = model.classify(texts, explain=True), model.top_words(5), model.terms
    model.terms.sort()
    model.articles.clear()
    model.registry().add("another")
    with pytest.raises(AttributeError):
        model.topics = ("a", "b", "c")
    assert (model.classify(texts, explain=True), model.top_words(5), model.terms) == before
    assert tuple(model.registry()) == model.topics


def test_a_reason_is_a_sentence_that_keeps_its_code(model):
    (prediction,) = pickle.loads(pickle.dumps(model.classify(["…"])))
    assert type(prediction.reason) is str
    assert (prediction.reason, prediction.reason_code.name) == ("The text has no words.", "NO_WORDS")


def test_a_model_of_format_1_still_reads_the_words_of_a_stop_phrase():
    old = phanloai.load(Path(__file__).parents[1] / "released/text-1.model")
    settings = replace(old.settings, stopwords=(*old.settings.stopwords, "ngân_hàng_tăng_lãi_suất"))
    new = replace(old.parameters, constants=replace(old.parameters.constants, stop_phrases=True))
    assert phanloai.Model(settings, old.parameters).classify(["ngân hàng tăng lãi suất"])[0].topic
    assert not phanloai.Model(settings, new).classify(["ngân hàng tăng lãi suất"])[0].topic


def test_a_model_in_read_only_memory_explains_a_text_without_diacritics(examples):
    """Dask and joblib hand a worker its arrays in this way."""
    model, buffers = phanloai.train(examples[::2]), []
    pickled = pickle.dumps(model, 5, buffer_callback=buffers.append)
    shared = pickle.loads(pickled, buffers=[bytes(buffer.raw()) for buffer in buffers])
    texts = ["gia vang tang manh", "giá vàng tăng mạnh"]
    assert shared.classify(texts, explain=True) == model.classify(texts, explain=True)
