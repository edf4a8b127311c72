"""Turning pyvi's two CRFs into the tables that the kernels read.

Every attribute depends on one token's spelling or shape and its offset, or on whether two or three neighbours are in
pyvi's word list. So a token's part in the scores is a row of weights, found by its key.
"""

import re
from collections import defaultdict

import numpy as np

from phanloai.text import tagger
from phanloai.text.alphabet import compositions, exact_alphabet, folded_alphabet, unaccented_alphabet
from phanloai.text.crfsuite import read_crf
from phanloai.text.hash_table import flag_keys, number_keys
from phanloai.text.jit import Array
from phanloai.text.keys import keys_of
from phanloai.text.pyvi_files import word_list
from phanloai.text.segmenter import BEGINS_WORD, IS_WORD, Segmenter
from phanloai.text.spelling import strip_diacritics
from phanloai.text.tokens import CAPITALS, NUMBER, TITLE

_SHAPES = {"word.istitle()": TITLE, "word.isupper()": CAPITALS, "word.isdigit()": NUMBER}
_FORMS = _SHAPES | {
    "word[:1].isdigit()": tagger.OPENS_WITH_DIGIT,
    "word[:3].isupper()": tagger.OPENS_IN_CAPITALS,
    "word.isfiltered": tagger.IS_PUNCTUATION,
}
_SYLLABLE = re.compile("([bcdghklmnprstvx]|[cgknpt]h|ngh?|tr|q)?[aeiouy]{1,4}([cmnpt]|ch|n[gh])?")
"""pyvi's word list also holds loan words and lone consonants, which say nothing about a text's language."""
_PHRASES = {0: "+1:word.bi_gram()", 1: "-1:word.bi_gram()", 2: "+2:word.tri_gram()", 4: "-2:word.tri_gram()"}
"""The attribute for each bit of an index of `Segmenter.by_phrase`."""


def alphabets() -> dict[str, Array]:
    """Each way of spelling's alphabet, and the table that composes marks."""
    folded = folded_alphabet(exact := exact_alphabet())
    return {"exact": exact, "folded": folded, "unaccented": unaccented_alphabet(folded), "compositions": compositions()}


def convert_segmenter(alphabet: Array) -> Segmenter:
    crf, listed = read_crf("pyvi3.pkl"), word_list()
    assert crf.labels == ["B_W", "I_W"]
    leads = {name: weights[1:] - weights[:1] for name, weights in crf.attributes.items()}
    # pyvi looks phrases up in lower case, so it never finds the listed ones that have a capital.
    phrases = [word for word in listed if word.count(" ") in (1, 2) and word == word.lower()]
    syllables = dict.fromkeys(" ".join(listed).lower().split())
    native = [syllable for syllable in syllables if _SYLLABLE.fullmatch(strip_diacritics(syllable))]
    spellings = dict.fromkeys(native, np.zeros((3, 1))) | _by_spelling(leads, reach=1)
    rows, by_key, by_syllable = _merge(spellings, keys_of(list(spellings), alphabet))
    openings = [word.rpartition(" ")[0] for word in phrases if word.count(" ") == 2]
    table = flag_keys([(IS_WORD, keys_of(phrases, alphabet)), (BEGINS_WORD, keys_of(openings, alphabet))])
    by_phrase = np.sum([leads[name] * (np.arange(32) >> bit & 1) for bit, name in _PHRASES.items()], axis=0)
    (begin_begin, begin_inside), (inside_begin, inside_inside) = crf.transitions.tolist()
    thresholds = begin_begin - inside_begin, begin_inside - inside_inside
    assert thresholds[0] < thresholds[1]
    native_rows, by_shape = int(rows[: len(native)].max()) + 1, _by_form(leads, _SHAPES, reach=1)[..., 0]
    return Segmenter(
        by_key, by_syllable[..., 0], native_rows, by_shape, table, by_phrase, thresholds, begin_inside - inside_begin
    )


def convert_tagger(alphabet: Array) -> tagger.Tagger:
    crf = read_crf("pyvipos3.pkl")
    order = [crf.labels.index(tag) for tag in tagger.TAGS]
    ordered = {name: weights[order] for name, weights in crf.attributes.items()}
    spellings = _by_spelling(ordered, tagger.REACH)
    _, words, by_word = _merge(spellings, keys_of(list(spellings), alphabet, "_"))
    by_word, by_form = _runs(by_word), _runs(_by_form(ordered, _FORMS, tagger.REACH))
    transitions = crf.transitions[order][:, order]
    catch_up = (transitions[None, :] - transitions[:, None]).max(axis=2)
    return tagger.Tagger(words, by_word, by_form, np.array([*transitions, ordered["BOS"], ordered["EOS"]]), catch_up)


def _runs(weights: Array) -> Array:
    """[row, offset, tag] as runs. A word at offset +2 adds to the word two before it, so the offsets are reversed."""
    runs = weights[:, ::-1].reshape(len(weights), -1).astype(np.float32)
    return np.pad(runs, [(0, 0), (0, tagger.RUN - runs.shape[1])])


def _prefixes(reach: int) -> list[str]:
    return [f"{offset:+}:" if offset else "" for offset in range(-reach, reach + 1)]


def _by_spelling(attributes: dict[str, Array], reach: int) -> dict[str, Array]:
    """Each spelling's weights, [offset, label]."""
    offsets = _prefixes(reach)
    spellings: dict[str, Array] = defaultdict(lambda: np.zeros((len(offsets), len(attributes["bias"]))))
    for name, weights in attributes.items():
        prefix, found, spelling = name.partition("word.lower():")
        if found:
            spellings[spelling][offsets.index(prefix)] = weights
    return dict(spellings)


def _by_form(attributes: dict[str, Array], forms: dict[str, int], reach: int) -> Array:
    """The weights of each combination of the flags in `forms`, [flags, offset, label]."""
    combinations = np.arange(1 << len(forms))
    weights = np.zeros((len(combinations), 2 * reach + 1, len(attributes["bias"])))
    weights[:, reach] = attributes["bias"]
    for offset, prefix in enumerate(_prefixes(reach)):
        for name, flag in forms.items():
            weights[combinations & flag != 0, offset] += attributes.get(prefix + name, 0.0)
    return weights


def _merge(spellings: dict[str, Array], keys: Array) -> tuple[Array, Array, Array]:
    """Each spelling's row, the table of rows, and their weights, with a last row of zeros for the unknown.

    Where spellings share a key, as hoà and hòa do once folded, the one with the largest weights is used for all.
    """
    rows, firsts, table = number_keys(keys)
    weights = np.array(list(spellings.values()))
    merged = np.zeros((len(firsts) + 1, *weights.shape[1:]))
    for index in np.argsort(np.abs(weights).sum(axis=(1, 2)), kind="stable"):
        merged[rows[index]] = weights[index]
    return rows, table, merged
