import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from phanloai import Settings
from phanloai.features.corpus import segment_corpus
from phanloai.features.counting import TermCounts
from phanloai.features.filtering import term_rule


def counted(text, **settings):
    corpus = segment_corpus([text], with_tags=False, kind="short")
    counts = TermCounts(corpus, term_rule(Settings(**settings).resolved("short")))
    return counts, counts.vocabulary(np.arange(len(counts.keys)))


@pytest.mark.parametrize(
    ("text", "terms"),
    [
        ("đẹp😍😍quá", "đẹp 😍 quá"),
        ("👍🏽 🤦\u200d♀\ufe0f ❤\ufe0f 5\ufe0f\u20e3 🇻🇳🇻🇳", "👍 🤦 ❤ 5 🇻🇳"),
        ("vui:))))) =)) :( :D. :v <3 ^^^ -_- >.<", "vui :)) =)) :( :D :v <3 ^^ -＿- >.<"),
        ("thật:vui pin:3 sao", "thật : vui pin 3 sao"),
        ("sao??? hay!!!! ừ..... ồ!", "sao ?? hay !! ừ ... ồ !"),
        ("10/10, 4.5 và 4G", "10/10 , 4.5 và 4g"),
        ("đẹppp quáaa okkk full kkkkk", "đẹp quá ok full kkk"),
        ("gọi 0912345678 an@example.com https://example.com/a", "gọi"),
    ],
)
def test_symbols_as_terms(text, terms):
    assert counted(text, unit="syllables", bigrams=False)[1].terms == tuple(terms.split())


def test_pairs_say_where_a_syllable_stands():
    terms = set(counted("Máy ko hề tốt, pin rất yếu")[1].terms)
    assert {"<start> máy", "không … hề", "không … tốt", "pin … yếu", "rất yếu", "ko", "yếu"} <= terms
    assert not terms & {"tốt", "không … pin", "máy … hề"}


@given(st.lists(st.sampled_from([*":;=)(D_-^<>3./!@ \n1😍🏽🇻\u200d\ufe0fpá", "không ", "sản phẩm"]), max_size=30))
def test_each_terms_spelling_gives_its_key(parts):
    counts, vocabulary = counted("".join(parts))
    assert "" not in vocabulary.terms
    np.testing.assert_array_equal(vocabulary.keys, counts.keys)
