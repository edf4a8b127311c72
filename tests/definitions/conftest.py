"""Made-up news: each field has syllables of its own, among others that all articles share."""

import random

import pytest

import phanloai
from phanloai.text.word_lists import bundled_stopwords

COMMONEST = [term for term in phanloai.load().terms[:2000] if term not in bundled_stopwords()]
SYLLABLES = [term for term in COMMONEST if term.isalpha() and not term.isascii()][:280]
random.Random(0).shuffle(SYLLABLES)
FIELDS = 8
SHARED, OWN = SYLLABLES[:80], [SYLLABLES[80 + 25 * field : 105 + 25 * field] for field in range(FIELDS)]


def article(field, chance):
    """It lacks most of its field's syllables, so matching a given one finds few of the field's articles."""
    return ", ".join(chance.choices(chance.sample(OWN[field], 8), k=16) + chance.choices(SHARED, k=24))


def articles(count, seed):
    chance = random.Random(seed)
    return [(article(number % FIELDS, chance), number % FIELDS) for number in range(count)]


@pytest.fixture(scope="session")
def unlabelled():
    return [text for text, _ in articles(640, seed=1)]


@pytest.fixture(scope="session")
def held_out():
    return articles(320, seed=2)
