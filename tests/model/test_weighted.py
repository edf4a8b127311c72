"""Each learning step of weighted naive Bayes, on made-up articles that the model gets wrong without it."""

import logging
import random
from itertools import product

import numpy as np
import pytest
from scipy.optimize import minimize
from scipy.sparse import csr_matrix
from scipy.special import log_softmax

import phanloai
from phanloai import Settings
from phanloai.classifiers.interface import TrainingSet
from phanloai.classifiers.naive_bayes.dual_ascent import fit_weights

SETTINGS = Settings(bigrams=False, lead=False, calibrate=False)


@pytest.fixture(scope="module")
def words(examples):
    """Vietnamese words, which mean nothing here. The first hundred are for the tests to give a meaning."""
    return [term.replace("_", " ") for term in phanloai.train(examples, SETTINGS).terms if not term.isascii()]


@pytest.fixture
def write(words):
    """An article of some telling words, in enough others that it is no short text."""
    draw = random.Random(0)
    return lambda *telling, others=200: ", ".join([*telling * 5, *draw.sample(words[100 : 100 + others], 140)])


def share(model, texts, topic):
    return np.mean([one.topic == topic for one in model.classify(texts)])


def log_odds(model, texts, topic):
    return np.mean(np.log((mine := model.probabilities(texts)[:, model.topics.index(topic)]) / (1 - mine)))


@pytest.fixture
def correlated(words, write):
    """One word is always right. Twenty that always come together are right four times in five."""
    sure, together = {"a": words[0], "b": words[1]}, {"a": words[10:30], "b": words[30:50]}
    other = {"a": "b", "b": "a"}
    labelled = [
        (write(sure[topic], *together[topic if number % 5 else other[topic]]), topic)
        for number in range(200)
        for topic in "ab"
    ]
    return labelled, [write(sure["a"], *together["b"]) for _ in range(50)]


def test_the_fit_stops_words_that_come_together_from_outvoting_a_sure_one(correlated):
    labelled, misleading = correlated
    plain = phanloai.train(labelled, Settings(classifier="multinomial-nb", weighting="tfidf", smoothing=5))
    assert share(plain, misleading, "a") < 0.1
    assert share(phanloai.train(labelled, Settings(**vars(SETTINGS) | {"smoothing": 5})), misleading, "a") > 0.9


def test_an_update_is_fitted_too(correlated, write):
    labelled, misleading = correlated
    old = phanloai.train([(write(), topic) for topic in "ab" * 20], Settings(**vars(SETTINGS) | {"smoothing": 5}))
    assert share(phanloai.update(old, labelled), misleading, "a") > 0.9


def test_an_articles_own_rare_words_do_not_hide_its_mistakes_from_the_fit(words, write, correlated):
    """Naive Bayes gets each training article right by its own names, so only leaving it out shows what to learn."""
    labelled, misleading = correlated
    letters = str.maketrans("0123456789", "bcdghklmnp")
    named = [
        (", ".join([text, *(f"Zá{number}x{each}".translate(letters) for each in range(40))]), topic)
        for number, (text, topic) in enumerate(labelled)
    ]
    assert log_odds(phanloai.train(named, Settings(**vars(SETTINGS) | {"smoothing": 0.01})), misleading, "a") > 1.5


@pytest.fixture
def outlets(words, write):
    """One outlet, with its own turns of phrase, hardly ever writes on "b". Its next articles are all on "b"."""
    topic_word, house_style = {"a": words[0], "b": words[1]}, words[10:30]
    labelled = [
        (write(topic_word[topic], others=300) if number % 2 else write(), topic, "x")
        for number in range(60)
        for topic in "ab"
    ]
    labelled += [(write(*house_style, *[topic_word["a"]] * (number % 2)), "a", "y") for number in range(120)]
    return labelled, [write(topic_word["b"], *house_style) for _ in range(50)]


@pytest.mark.parametrize(("is_update", "gain"), [(False, 0.15), (True, 2)])
def test_with_groups_an_outlets_style_counts_less_against_a_topic_that_it_lacks(outlets, write, is_update, gain):
    labelled, next_articles = outlets
    old = phanloai.train([(write(), topic) for topic in "ab" * 20], SETTINGS)
    grouped, ungrouped = (
        phanloai.update(old, some) if is_update else phanloai.train(some, SETTINGS)
        for some in (labelled, [example[:2] for example in labelled])
    )
    assert log_odds(grouped, next_articles, "b") > log_odds(ungrouped, next_articles, "b") + gain


def test_with_groups_a_label_that_the_others_contradict_counts_less(words, write):
    telling = {"a": words[10:30], "b": words[30:50]}
    labelled = [(write(*telling[topic]), topic, outlet) for topic in "ab" * 30 for outlet in "xy"]
    labelled += [(write(*telling[right]), wrong, outlet) for right, wrong in ("ab", "ba") * 4 for outlet in "xy"]
    clear = [write(*telling["a"]) for _ in range(50)]
    grouped, ungrouped = (phanloai.train(some, SETTINGS) for some in (labelled, [one[:2] for one in labelled]))
    assert log_odds(grouped, clear, "a") > log_odds(ungrouped, clear, "a") + 0.3


def test_an_update_says_when_its_classifier_has_no_use_for_groups(outlets, caplog):
    labelled, _ = outlets
    with caplog.at_level(logging.WARNING):
        phanloai.update(phanloai.train(labelled, Settings(classifier="multinomial-nb")), labelled)
    assert "The groups change nothing" in caplog.text


def test_the_exponents_reach_the_optimum_that_scipy_finds():
    random = np.random.default_rng(0)
    values = random.random((60, 12)) * (random.random((60, 12)) < 0.4) / 2
    labels, ratios = random.integers(3, size=60), random.normal(size=(12, 3)).astype(np.float32)

    def loss(weights):
        weights = weights.reshape(ratios.shape)
        pull = np.abs(ratios) * (weights / ratios - 0.3) ** 2
        return pull.sum() / 2 - 2 * log_softmax(values @ weights, axis=1)[np.arange(60), labels].sum()

    start, matrix = 0.3 * ratios, csr_matrix(values, dtype=np.float32)
    found = fit_weights(
        TrainingSet(matrix, labels, *[None] * 3), np.full(60, 2.0), start.copy(), abs(ratios), np.zeros((60, 3))
    )
    best = minimize(loss, start.ravel().astype(float)).fun
    assert loss(found) - best < 0.02 * (loss(start) - best)


def test_a_large_topic_does_not_win_by_its_size(words, write):
    """Each topic's word is in two thirds of its articles, and in a third of the other's."""
    labelled = [(write(words[0 if number % 3 else 1]), "a") for number in range(600)]
    labelled += [(write(words[1 if number % 3 else 0]), "b") for number in range(150)]
    assert share(phanloai.train(labelled, SETTINGS), [write(words[1]) for _ in range(200)], "b") > 0.9


def test_a_new_topic_of_three_articles_can_win_against_a_large_model(examples):
    sport = [text for text, topic in examples if topic == "the-thao"]
    new = phanloai.update(phanloai.load(), [(text, "new") for text in sport[:3]])
    assert log_odds(new, sport[3:], "new") > 0
    assert share(new, [text for text, _ in examples if text not in sport], "new") == 0


def test_with_groups_confidence_allows_for_an_outlet_that_words_its_topics_otherwise(words, write):
    own_words = {pair: words[10 + 3 * place : 13 + 3 * place] for place, pair in enumerate(product("ab", "xyz"))}
    labelled = [
        (write(*telling, own_words[borrowed_topic, "y" if outlet == "x" else "x"][0]), topic, outlet)
        for (topic, outlet), telling in own_words.items()
        for borrowed_topic in "ab" * 10
    ]
    grouped, ungrouped = (
        phanloai.train(some, Settings(classifier="multinomial-nb")).probabilities([text for text, *_ in labelled])
        for some in (labelled, [one[:2] for one in labelled])
    )
    assert grouped.max(axis=1).mean() < ungrouped.max(axis=1).mean() - 0.02


def test_groups_do_not_hold_back_a_new_topic_that_one_outlet_brings(words, write):
    old = phanloai.train([(write(words["ab".index(topic)]), topic) for topic in "ab" * 20], SETTINGS)
    labelled = [(write(words["ab".index(topic)]), topic, "x") for topic in "ab" * 20]
    labelled += [(write(words[2]), "c", "y") for _ in range(20)]
    grouped, ungrouped = (phanloai.update(old, some) for some in (labelled, [one[:2] for one in labelled]))
    texts = [write(words[2]) for _ in range(50)]
    assert log_odds(grouped, texts, "c") > log_odds(ungrouped, texts, "c") - 1
