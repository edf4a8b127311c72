"""pyvi's part-of-speech tagger: a CRF over words, whose attributes look two words each way."""

from typing import Any, NamedTuple

import numpy as np

from phanloai.text.alphabet import DIGIT, LETTER, PUNCTUATION
from phanloai.text.hash_table import find
from phanloai.text.jit import Array, kernel, larger, step, unsigned
from phanloai.text.keys import spelling_key
from phanloai.text.language import UNACCENTED
from phanloai.text.tokenise import DOT, UNDERSCORE, shape
from phanloai.text.tokens import CAPITAL, CAPITALS, JOINED, LOWERED, NOUN, TAG_SHIFT, TokenBatch, Tokens, tokens_of

TAGS = ("N", "Np", "Nc", "Nu", "Ny", "A", "B", "C", "E", "F", "I", "L", "M", "P", "R", "S", "T", "V", "X")
NOUN_TAGS = 5
"""The first tags are nouns: common, proper, classifier, unit and abbreviated."""
WIDTH = len(TAGS)
REACH = 2
RUN = 96
"""A word's 2 × REACH + 1 rows of tags, padded to whole vector registers."""
OPENS_WITH_DIGIT, OPENS_IN_CAPITALS, IS_PUNCTUATION = 1 << 3, 1 << 4, 1 << 5
"""A word's form: these and the three flags of its shape."""
_TYPOGRAPHIC = tuple(map(ord, "…“”’"))


class Tagger(NamedTuple):
    """The tagger's weights for one way of spelling. A run is what a word adds to its own and its neighbours' scores."""

    words: Array
    """Table: a word's key → its row in `by_word`. The last row is for unknown words."""
    by_word: Array
    """[row, RUN]"""
    by_form: Array
    """[form, RUN], with the bias."""
    transitions: Array
    """[from, to]; then two more rows, for the first word and for the last."""
    catch_up: Array
    """[one, other]: the most that a path at the other tag can gain on a path at the one, in its next transition."""


@kernel
def tag_words(batch: TokenBatch, taggers: tuple[Tagger, Tagger], alphabet: Array) -> None:
    """Put each word's tag in the flags of its tokens, and set NOUN on those of nouns."""
    for text in range(len(batch.languages)):
        tokens, count = tokens_of(batch, text), batch.bounds[text + 1] - batch.bounds[text]
        tagger, firsts, words = taggers[np.int64(batch.languages[text] == UNACCENTED)], np.empty(count + 1, np.int64), 0
        for place in range(count):
            firsts[words] = place
            words += tokens.flags[place] & JOINED == 0
        firsts[words] = count
        if not words:
            continue
        rows, forms, firsts = np.empty(words, np.uint64), np.empty(words, np.uint64), firsts[: words + 1]
        _describe(tagger, alphabet, tokens, firsts, np.empty(tokens.end[count - 1] + count, np.uint32), rows, forms)
        scores, rivals = np.zeros(words * WIDTH + RUN), np.empty(words * (WIDTH + 2), np.uint8)
        _score(tagger, rows, forms, scores)
        _decode(tagger, scores[REACH * WIDTH :], rivals, np.empty(WIDTH), tokens, firsts)


@step
def _describe(
    tagger: Tagger, alphabet: Array, tokens: Tokens, firsts: Array, room: Array, rows: Array, forms: Array
) -> None:
    """Each word's row and form."""
    for word in range(len(rows)):
        spelling = room[: _spell(tokens, firsts[word], firsts[word + 1], room)]
        rows[word] = find(tagger.words, spelling_key(spelling, alphabet, UNDERSCORE), len(tagger.by_word) - 1)
        if tokens.flags[firsts[word]] & LOWERED:
            _lower(spelling[1 if tokens.flags[firsts[word]] & CAPITAL else 0 :], alphabet)
        forms[word] = _form(spelling, alphabet)


@step
def _score(tagger: Tagger, rows: Array, forms: Array, scores: Array) -> None:
    """Row REACH + i of `scores` is word i's."""
    for word in range(len(rows)):
        by_word, by_form, around = tagger.by_word[rows[word]], tagger.by_form[forms[word]], scores[word * WIDTH :]
        for place in range(len(by_word)):
            around[place] += by_word[place] + by_form[place]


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
def _decode(tagger: Tagger, scores: Array, rivals: Array, best: Array, tokens: Tokens, firsts: Array) -> None:
    """Viterbi. `scores` becomes the score of the best path to each tag, and backtracking reads the path from it.

    A path that cannot catch up with the leading one is dropped, which changes no result and leaves a few of the 19.
    Row i of `rivals` holds how many are left at word i, then their tags.
    """
    transitions, last = tagger.transitions, len(firsts) - 2
    for tag in range(WIDTH):
        scores[tag] += transitions[WIDTH, tag]
        scores[last * WIDTH + tag] += transitions[WIDTH + 1, tag]
    for word in range(last):
        here, after = scores[word * WIDTH :], scores[(word + 1) * WIDTH :]
        left = rivals[word * (WIDTH + 1) :]
        leader, count = _leader(here), unsigned(0)
        for tag in range(WIDTH):
            left[count + unsigned(1)] = tag
            count += unsigned(here[tag] + tagger.catch_up[leader, tag] >= here[leader])
        left[0] = count
        for tag in range(WIDTH):
            best[tag] = -np.inf
        for rival in range(count):
            source = left[rival + 1]
            for tag in range(WIDTH):
                best[tag] = larger(here[source] + transitions[source, tag], best[tag])
        for tag in range(WIDTH):
            after[tag] += best[tag]
    chosen = _leader(scores[last * WIDTH :])
    for word in range(last, -1, -1):
        if word < last:
            here, left, following, highest = scores[word * WIDTH :], rivals[word * (WIDTH + 1) :], chosen, -np.inf
            for rival in range(left[0]):
                source = left[rival + 1]
                if here[source] + transitions[source, following] > highest:
                    chosen, highest = unsigned(source), here[source] + transitions[source, following]
        for place in range(firsts[word], firsts[word + 1]):
            tokens.flags[place] |= np.int64(chosen) << TAG_SHIFT | NOUN * (chosen < NOUN_TAGS)


@step
def _leader(scores: Array) -> Any:
    highest = -np.inf
    for tag in range(WIDTH):
        highest = larger(scores[tag], highest)
    leader = 0
    for tag in range(WIDTH):
        leader = max(leader, tag * (scores[tag] == highest))
    return unsigned(leader)
