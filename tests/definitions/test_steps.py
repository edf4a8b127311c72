"""Each step of learning, on a task that the other steps cannot do."""

import random

import numpy as np

import phanloai
from phanloai.definitions.extent import log_odds_of_subject
from phanloai.definitions.file import Definition, Definitions
from phanloai.definitions.pool import Pool
from phanloai.definitions.topics import share_out
from tests.definitions.conftest import FIELDS, OWN, SHARED, article


def accuracy(texts, topics, examples):
    """Text n is of topic n % `topics`, and the first few of each are its examples."""
    definitions = [Definition(str(n), str(n), examples=tuple(texts[n::topics][:examples])) for n in range(topics)]
    pool = Pool(texts)
    return np.mean(share_out(pool, pool.seeds(definitions)).argmax(axis=1) == np.arange(len(texts)) % topics)


def test_centroids_spread_from_one_faint_example():
    chance = random.Random(0)
    texts = [", ".join(chance.choices(OWN[n % FIELDS], k=3) + chance.choices(SHARED, k=40)) for n in range(800)]
    assert accuracy(texts, FIELDS, 1) > 0.98


def test_naive_bayes_learns_pairs_of_words():
    chance, pairs = random.Random(0), list(zip(OWN[0], OWN[1], strict=True))
    texts = [", ".join(" ".join(pair[:: -1 if n % 2 else 1]) for pair in chance.sample(pairs, 12)) for n in range(60)]
    assert accuracy(texts, 2, 15) > 0.95


def test_a_few_counterexamples_turn_their_whole_field_away(unlabelled):
    words, fields = (OWN[0][0], OWN[1][0]), np.arange(len(unlabelled)) % FIELDS
    marked = Definition("a", "A", words, tuple(unlabelled[0::FIELDS][:2]), tuple(unlabelled[1::FIELDS][:8]))
    pool = Pool(unlabelled)
    has = log_odds_of_subject(pool, *pool.seeds([marked])) > 0
    assert has[fields == 0].mean() > 0.9 and has[fields == 1].mean() < 0.1


def test_a_subject_knows_a_headline():
    """A whole article has so many telling words that each would get too little weight to decide a headline."""
    chance = random.Random(0)

    def text(field, length):
        return ", ".join(chance.choice(OWN[field] if chance.random() < 0.25 else SHARED) for _ in range(length))

    texts = [text(n % FIELDS, 150) for n in range(400)]
    subject = Definition("a", "A", examples=tuple(texts[::FIELDS][:5]))
    model = phanloai.learn(texts, Definitions(subjects=(subject,))).model
    found = [np.mean([bool(one.subjects) for one in model.classify([text(n, 10) for _ in range(100)])]) for n in (0, 1)]
    assert found[0] > 0.45 and found[1] < 0.05


def test_many_marks_draw_a_line_inside_a_field():
    """The line is a pair of words in one order, which latent dimensions do not see. No mark shows the other fields."""
    chance, (first, second) = random.Random(0), SHARED[:2]
    inside = [f"{article(0, chance)}, {f'{first} {second}' if n % 4 == 0 else f'{second} {first}'}" for n in range(600)]
    marked, others = inside[:400], [article(1 + n % 7, chance) for n in range(600)]
    subject = Definition("a", "A", (), tuple(marked[::4]), tuple(text for n, text in enumerate(marked) if n % 4))
    pool = Pool([*inside, *others])
    has = log_odds_of_subject(pool, *pool.seeds([subject]))[400:] > 0
    assert has[:200:4].mean() > 0.9 and has[1:200:4].mean() < 0.1 and has[200:].mean() < 0.02


def test_a_narrow_subject_is_told_from_its_field_by_its_words():
    chance, words = random.Random(0), ("heroin", "ketamine", "cocaine", "morphine", "fentanyl", "opium", "hashish")
    texts = [article(n % FIELDS, chance) + f", {chance.choice(words)}" * (n % (3 * FIELDS) == 0) for n in range(960)]
    pool = Pool(texts)
    has = log_odds_of_subject(pool, *pool.seeds([Definition("a", "A", words)])) > 0
    assert has[:: 3 * FIELDS].mean() > 0.9 and has[FIELDS :: 3 * FIELDS].mean() < 0.5
