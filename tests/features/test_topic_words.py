import numpy as np
import pytest

import phanloai
from phanloai.features.topic_words import BACKGROUND, own_distribution, topic_words
from phanloai.sources.corpus import read_corpus


@pytest.mark.parametrize("seed", range(5))
def test_the_closed_form_is_what_em_converges_to(seed):
    frequencies, background = np.random.default_rng(seed).dirichlet(np.ones(30), 2)
    own = np.full(30, 1 / 30)
    for _ in range(20_000):
        own = frequencies * own / ((1 - BACKGROUND) * own + BACKGROUND * background)
        own /= own.sum()
    assert own_distribution(frequencies, background) == pytest.approx(own, abs=1e-4)


def test_a_small_topic_keeps_its_share_and_common_words_come_last():
    sizes = np.array([10_000, 3_000, 20])
    own_words = np.kron(np.diag(sizes), np.linspace(0.5, 0.1, 10)[:, None])
    document_frequency = np.vstack([np.tile(sizes, (5, 1)), own_words])
    ranking = np.argsort(-topic_words(document_frequency), kind="stable")
    assert ranking[:6].tolist() == [5, 15, 25, 6, 16, 26]
    assert set(ranking[-5:]) == set(range(5))


def test_a_topic_without_terms_is_passed_over():
    assert topic_words(np.array([[1.0, 0], [3, 0]])).argmax() == 1


@pytest.mark.parametrize("classifier", ["weighted-nb", "multinomial-nb"])
def test_nouns_and_topic_words_give_each_topic_a_dictionary(sample, classifier):
    examples = [(article.full_text, article.label) for article in read_corpus([str(sample)])]
    settings = phanloai.Settings(
        keep="nouns", select="topic-words", features=260, classifier=classifier, min_articles=2
    )
    dictionaries = {topic: dict(words) for topic, words in phanloai.train(examples, settings).top_words(260).items()}
    assert all(15 <= len(words) <= 30 for words in dictionaries.values())
    assert "xe" in dictionaries["xe"]
    assert "bác_sĩ" in dictionaries["suc-khoe"]
