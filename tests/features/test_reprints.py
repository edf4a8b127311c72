import itertools
import random
import re

import numpy as np
import pytest

from benchmarks.reprints import cut_short, with_all_three, with_credit, with_new_headline, without_a_sentence
from phanloai import compare
from phanloai.features.corpus import segment_corpus
from phanloai.features.reprints import group_reprints, similarities
from phanloai.features.shingles import SKETCH_SIZE, shingles, shingles_of_texts, sketches


@pytest.fixture(scope="module")
def texts(examples):
    return [text for text, _ in examples]


@pytest.fixture(scope="module")
def write(texts):
    """Gives so many syllables at random."""
    syllables, draw = sorted({*re.findall(r"[^\W\d_]+", " ".join(texts).lower())}), random.Random(0)
    return lambda count: " ".join(draw.choices(syllables, k=count))


def groups(texts, kind="articles"):
    return group_reprints(segment_corpus(texts, with_tags=False, kind=kind))


def test_similarity_is_jaccards_of_runs_of_three():
    draw = random.Random(0)
    words = [draw.choices(["một", "hai", "ba", "12", "3,5"], k=draw.randrange(40)) for _ in range(30)]
    plain = [set(zip(one, one[1:], one[2:], strict=False)) for one in words]
    typed = [" ".join(draw.choice([word, word.upper(), f"“{word}”\n"]) for word in one) for one in words]
    pairs = np.array(list(itertools.combinations(range(30), 2)))
    expected = [len(plain[one] & plain[other]) / max(len(plain[one] | plain[other]), 1) for one, other in pairs]
    assert similarities(shingles_of_texts(typed), pairs) == pytest.approx(expected)


def test_a_sketch_is_the_smallest_shingles(texts):
    corpus = segment_corpus([*texts, "", "xin chào các bạn", "ha " * 50], with_tags=False)
    whole, (sketched, _) = shingles(corpus), sketches(corpus)
    assert all(sketched.of(text).tolist() == whole.of(text)[:SKETCH_SIZE].tolist() for text in range(len(corpus)))


@pytest.mark.parametrize("edit", [with_credit, with_new_headline, without_a_sentence])
def test_an_edited_reprint_joins_its_original_alone(texts, edit):
    draw = random.Random(0)
    originals, reprints = np.split(groups(texts + [edit(text, draw) for text in texts]), 2)
    assert len(set(originals)) == len(texts) and (originals == reprints).all()


@pytest.mark.parametrize("edit", [with_all_three, cut_short])
def test_most_reprints_that_were_much_edited_or_cut_are_found(texts, edit):
    draw = random.Random(0)
    originals, reprints = np.split(groups(texts + [edit(text, draw) for text in texts]), 2)
    assert len(set(originals)) == len(texts) and (originals == reprints).mean() > 0.9


def test_a_roundup_does_not_join_the_articles_that_it_quotes(write):
    briefs = [write(80) for _ in range(4)]
    assert len(set(groups([*briefs, " ".join(briefs)]))) == 5


def test_a_headline_with_a_credit_is_a_reprint_but_a_few_changed_words_are_not(texts):
    headlines = [text.partition("\n")[0] for text in texts]
    originals, reprints = np.split(groups(headlines + [f"{one} - Theo Tuổi Trẻ" for one in headlines], "short"), 2)
    assert len(set(originals)) == len(texts) and (originals == reprints).all()
    opinions = ["máy này dùng được rất là tốt", "máy này dùng được rất là tệ", "tốt", "không tốt", "", ""]
    assert len(set(groups(opinions, "short"))) == len(opinions)


def test_the_groups_do_not_depend_on_the_order(texts):
    draw = random.Random(0)
    corpus = np.array([with_all_three(text, draw) for text in texts * 3] + [f"{text} 12" for text in texts], object)
    order = np.random.default_rng(0).permutation(len(corpus))
    assert (groups(list(corpus))[order] == groups(list(corpus[order]))).all()


@pytest.mark.parametrize("count", [100, 2_000])
def test_a_long_footer_joins_no_articles_and_hides_no_reprints(write, count):
    footer = write(120)
    articles = [f"{write(30 + number % 90)}\n{footer}" for number in range(count)]
    originals, reprints = np.split(groups(articles + [f"Tin mới: {text}" for text in articles]), 2)
    assert np.bincount(originals).max() <= 10 and len(set(originals)) > 0.9 * count
    assert (originals == reprints).mean() > 0.95


def test_many_versions_of_one_text_are_one_group(write):
    text = write(300)
    assert set(groups([text] * 1_000 + [f"{text} {write(4)}" for _ in range(3_000)])) == {0}


def test_compare_is_not_flattered_by_reprints(examples):
    draw = random.Random(0)
    reprints = [(with_credit(with_new_headline(text, draw), draw), label) for text, label in examples]
    meaningless = [(text, "ab"[place % 2]) for place, (text, _) in enumerate(examples + reprints)]
    assert compare(meaningless, features="all").rows[0]["accuracy"] < 0.6
    test = [(with_credit(text, draw), label) for text, label in examples[::4]]
    assert compare(examples[::2], test + examples[1::2], features="all").overlap == len(test)
