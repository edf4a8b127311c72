"""The one way from a text to its words, which segmenting, training and prediction all take."""

from phanloai.text.jit import Array, shared_step
from phanloai.text.language import UNACCENTED, VIETNAMESE, detect_language
from phanloai.text.lexicon import Lexicon
from phanloai.text.normalise import clean, lower_headlines
from phanloai.text.segmenter import find_syllables, join_words
from phanloai.text.tagger import tag_words
from phanloai.text.tokenise import NEEDS_CLEANING, scan
from phanloai.text.tokens import Tokens


@shared_step
def analyse(text: Array, lexicon: Lexicon, with_tags: bool, tokens: Tokens) -> tuple[int, int]:
    """Split a text, which ends in a space, into words. Gives the number of tokens and its language."""
    characters = tokens.characters[: len(text)]
    for place in range(len(text)):
        characters[place] = text[place]
    count = scan(characters, lexicon.alphabet, lexicon.normalize, tokens)
    if count == NEEDS_CLEANING:
        length = clean(text, lexicon.alphabet, lexicon.compositions, characters)
        count = scan(characters[:length], lexicon.alphabet, lexicon.normalize, tokens)
    if lexicon.normalize:
        lower_headlines(tokens.flags[:count])
        language = detect_language(lexicon.segmenter, lexicon.unaccented_segmenter, tokens, count)
    else:
        language = VIETNAMESE
        find_syllables(lexicon.segmenter, tokens, count)
    is_unaccented = language == UNACCENTED
    join_words(lexicon.unaccented_segmenter if is_unaccented else lexicon.segmenter, tokens, count)
    if with_tags:
        tag_words(lexicon.unaccented_tagger if is_unaccented else lexicon.tagger, lexicon.alphabet, tokens, count)
    return count, language
