"""pyvi's part-of-speech tagger: a CRF over words, whose attributes look two words each way."""

from typing import NamedTuple

import numpy as np

from phanloai.text.alphabet import DIGIT, LETTER, PUNCTUATION
from phanloai.text.kernels import Array, kernel, step
from phanloai.text.keys import spelling_key
from phanloai.text.syllables import DOT, UNDERSCORE, shape
from phanloai.text.table import find
from phanloai.text.tokens import CAPITAL, CAPITALS, JOINED, NOUN, QUIETED, Tokens

TAGS = ("N", "Np", "Nc", "Nu", "Ny", "A", "B", "C", "E", "F", "I", "L", "M", "P", "R", "S", "T", "V", "X")
NOUN_TAGS = 5
"""The first tags are nouns: common, proper, classifier, unit and abbreviated."""
WIDTH = 20
"""Rows of weights are padded to whole vector registers."""
REACH = 2
OPENS_WITH_DIGIT, OPENS_IN_CAPITALS, IS_PUNCTUATION = 1 << 3, 1 << 4, 1 << 5
"""A word's form: these and the three flags of its shape."""
_TYPOGRAPHIC = tuple(map(ord, "…“”’"))


class Tagger(NamedTuple):
    """The tagger's weights for one way of spelling. An offset is REACH + where the word stands from the one tagged."""

    words: Array
    """Table: a word's key → its row in `by_word`. The last row is for unknown words."""
    by_word: Array
    """[row, offset, tag]"""
    by_form: Array
    """[form, offset, tag], with the bias."""
    transitions: Array
    """[from, to]; then two more rows, for the first word and for the last."""


@kernel
def tag_words(tagger: Tagger, alphabet: Array, tokens: Tokens, count: int) -> None:
    """Put each word's tag in `row` at its first token, and set NOUN on the tokens of nouns."""
    firsts = np.empty(count + 1, np.int64)
    words = 0
    for place in range(count):
        firsts[words] = place
        words += tokens.flags[place] & JOINED == 0
    firsts[words] = count
    if words:
        scores = np.zeros((words + 2 * REACH, WIDTH))
        _score(
            tagger, alphabet, tokens, firsts[: words + 1], np.empty(tokens.end[count - 1] + count, np.uint32), scores
        )
        _decode(tagger.transitions, scores[REACH:-REACH], np.empty(WIDTH), tokens, firsts)


@step
def _score(tagger: Tagger, alphabet: Array, tokens: Tokens, firsts: Array, room: Array, scores: Array) -> None:
    """scores[REACH + i] is word i's."""
    for word in range(len(firsts) - 1):
        spelling = room[: _spell(tokens, firsts[word], firsts[word + 1], room)]
        key = spelling_key(spelling, alphabet, UNDERSCORE)
        if tokens.flags[firsts[word]] & QUIETED:
            _lower(spelling[1 if tokens.flags[firsts[word]] & CAPITAL else 0 :], alphabet)
        by_word = tagger.by_word[find(tagger.words, key, len(tagger.by_word) - 1)]
        by_form = tagger.by_form[_form(spelling, alphabet)]
        for offset in range(2 * REACH + 1):
            seen_from = scores[word + 2 * REACH - offset]
            for tag in range(len(seen_from)):
                seen_from[tag] += by_word[offset, tag] + by_form[offset, tag]


@step
def _spell(tokens: Tokens, first: int, stop: int, spelling: Array) -> int:
    length = 0
    for place in range(first, stop):
        for character in tokens.characters[tokens.start[place] : tokens.end[place]]:
            spelling[length] = character
            length += 1
        spelling[length] = UNDERSCORE
        length += 1
    return length - 1


@step
def _lower(spelling: Array, alphabet: Array) -> None:
    for place in range(len(spelling)):
        spelling[place] = alphabet[spelling[place]] & LETTER


@step
def _form(spelling: Array, alphabet: Array) -> int:
    first = spelling[0]
    form = shape(spelling, alphabet) | (OPENS_WITH_DIGIT if alphabet[first] & DIGIT else 0)
    form |= OPENS_IN_CAPITALS if shape(spelling[:3], alphabet) & CAPITALS else 0
    is_mark = len(spelling) == 1 and (alphabet[first] & PUNCTUATION != 0 or first in _TYPOGRAPHIC)
    is_ellipsis = len(spelling) == 3 and first == DOT and spelling[1] == DOT and spelling[2] == DOT
    return form | (IS_PUNCTUATION if is_mark or is_ellipsis else 0)


@step
def _decode(transitions: Array, scores: Array, best: Array, tokens: Tokens, firsts: Array) -> None:
    """Viterbi. `scores` becomes the best path's to each tag, from which the way back is worked out again."""
    for tag in range(WIDTH):
        scores[0, tag] += transitions[len(TAGS), tag]
        scores[-1, tag] += transitions[len(TAGS) + 1, tag]
    for word in range(1, len(scores)):
        for tag in range(WIDTH):
            best[tag] = -np.inf
        for source in range(len(TAGS)):
            arrived, onward = scores[word - 1, source], transitions[source]
            for tag in range(len(best)):
                through = arrived + onward[tag]
                best[tag] = through if through > best[tag] else best[tag]
        for tag in range(WIDTH):
            scores[word, tag] += best[tag]
    following = WIDTH - 1  # padding, which every tag leads to at no cost
    for word in range(len(scores) - 1, -1, -1):
        chosen, highest = 0, -np.inf
        for tag in range(len(TAGS)):
            if scores[word, tag] + transitions[tag, following] > highest:
                chosen, highest = tag, scores[word, tag] + transitions[tag, following]
        tokens.row[firsts[word]] = following = chosen
        for place in range(firsts[word], firsts[word + 1]):
            tokens.flags[place] |= NOUN if chosen < NOUN_TAGS else 0
