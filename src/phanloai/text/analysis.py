"""The one way from a text to its words, which segmenting, training and prediction all take."""

from phanloai.text.case import quiet_headlines
from phanloai.text.clean import clean
from phanloai.text.kernels import Array, shared_step
from phanloai.text.language import VIETNAMESE, WITHOUT_DIACRITICS, judge
from phanloai.text.lexicon import Lexicon
from phanloai.text.segmenter import find_syllables, join_words
from phanloai.text.syllables import NEEDS_CLEANING, scan
from phanloai.text.tagger import tag_words
from phanloai.text.tokens import Tokens


@shared_step
def analyse(text: Array, lexicon: Lexicon, with_tags: bool, tokens: Tokens) -> tuple[int, int]:
    """Split a text, which ends in a space, into words. Gives the number of tokens and the verdict on its language."""
    characters = tokens.characters[: len(text)]
    for place in range(len(text)):
        characters[place] = text[place]
    count = scan(characters, lexicon.alphabet, lexicon.normalize, tokens)
    if count == NEEDS_CLEANING:
        length = clean(text, lexicon.alphabet, lexicon.compositions, characters)
        count = scan(characters[:length], lexicon.alphabet, lexicon.normalize, tokens)
    if lexicon.normalize:
        quiet_headlines(tokens.flags[:count])
        verdict = judge(lexicon.segmenter, lexicon.bare_segmenter, tokens, count)
    else:
        verdict = VIETNAMESE
        find_syllables(lexicon.segmenter, tokens, count)
    is_bare = verdict == WITHOUT_DIACRITICS
    join_words(lexicon.bare_segmenter if is_bare else lexicon.segmenter, tokens, count)
    if with_tags:
        tag_words(lexicon.bare_tagger if is_bare else lexicon.tagger, lexicon.alphabet, tokens, count)
    return count, verdict
