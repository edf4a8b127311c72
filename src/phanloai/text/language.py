"""Detecting the language: is a text Vietnamese, and typed with its diacritics?"""

from phanloai.reasons import ReasonCode
from phanloai.text.hash_table import find
from phanloai.text.jit import Array, step
from phanloai.text.keys import extend
from phanloai.text.segmenter import IS_WORD, Segmenter, find_syllables
from phanloai.text.tokens import ACCENTED, CAPITAL, CAPITALS, COUNTED, GARBLED, LEXICAL, LOWERED, TITLE

VIETNAMESE, UNACCENTED, NO_WORDS, LEGACY_ENCODING, FOREIGN = range(5)
REASONS = {NO_WORDS: ReasonCode.NO_WORDS, LEGACY_ENCODING: ReasonCode.LEGACY_ENCODING, FOREIGN: ReasonCode.FOREIGN}
"""Why a text cannot be used, for each code that is not Vietnamese."""


@step
def detect_language(segmenters: tuple[Segmenter, Segmenter], keys: Array, flags: Array, rows: Array) -> int:
    """One of the codes above. It fills `rows` with each token's row in the segmenter that suits the text."""
    accented, unaccented = segmenters
    find_syllables(accented, keys, rows)
    words, marked, garbled, common, common_native, common_marked = 0, 0, 0, 0, 0, 0
    for place in range(len(flags)):
        token, known = flags[place], rows[place] < accented.native
        is_marked = known & (token & (ACCENTED | GARBLED) == ACCENTED)
        # Names say little: English news has Vietnamese ones, and Vietnamese news has foreign ones.
        is_common = (token & (LEXICAL | CAPITAL) == LEXICAL) & (known | (token & LOWERED == 0))
        words += token & LEXICAL != 0
        marked += is_marked
        garbled += token & GARBLED != 0
        common += is_common
        common_native += is_common & known
        common_marked += is_common & is_marked
    if words == 0:
        return NO_WORDS
    if garbled > max(1, 0.2 * words) and garbled > marked:
        return LEGACY_ENCODING
    # Other languages have odd letters too, so this matters only if the text otherwise looks like Vietnamese.
    is_garbled = marked < 0.7 * words and _is_garbled(accented, flags, rows, words, marked, garbled)
    is_native = common < 4 or common_native >= 0.5 * common or common_marked >= 0.25 * common
    if not (is_native and marked >= 0.14 * words):
        find_syllables(unaccented, keys, rows)
        is_unaccented = _is_unaccented_vietnamese(unaccented, keys, flags, rows)
        if is_unaccented and not is_garbled:
            return UNACCENTED
        find_syllables(accented, keys, rows)
        if not is_unaccented and common_marked < max(0.1 * common, 20):  # it may hold a table, or another language
            return FOREIGN
    return LEGACY_ENCODING if is_garbled else VIETNAMESE


@step
def short_text_language(language: int, flags: Array) -> int:
    """How a model of short texts reads a text, after `join_symbols`. It refuses only empty or garbled text.

    Abbreviations, English words, stretched letters and lone emoji are read like text without diacritics.
    """
    if language <= UNACCENTED:
        return language
    counted, garbled = 0, 0
    for token in flags:
        counted += token & COUNTED != 0
        garbled += token & GARBLED != 0
    return language if not counted or (language == LEGACY_ENCODING and garbled > 1) else UNACCENTED


@step
def _is_garbled(accented: Segmenter, flags: Array, rows: Array, words: int, marked: int, garbled: int) -> bool:
    """Whether misspelt tokens outweigh the `marked` syllables, some of which a wrong decoding makes by chance.

    Without a `garbled` token it takes more of them, as they may be only careless typing.
    """
    misspelt = 0
    for place in range(len(flags)):
        token = flags[place]
        is_name = (token & LEXICAL != 0) & (token & (TITLE | CAPITALS | LOWERED) != 0)
        is_unknown = (token & (LEXICAL | ACCENTED) == LEXICAL | ACCENTED) & (rows[place] >= accented.native)
        misspelt += (is_unknown | (token & GARBLED != 0)) & (not is_name)
    return misspelt > max(1, 0.1 * words) and misspelt > (marked / 2 + 1 if garbled else marked)


@step
def _is_unaccented_vietnamese(unaccented: Segmenter, keys: Array, flags: Array, rows: Array) -> bool:
    """Many English words are Vietnamese syllables too (the, man, can, do), but seldom pair up into its words."""
    words, native, names, pairs = 0, 0, 0, 0
    for place in range(len(flags)):
        token, known = flags[place], rows[place] < unaccented.native
        words += token & LEXICAL != 0
        native += known | (token & (ACCENTED | CAPITAL) == ACCENTED)
        names += (token & (LEXICAL | CAPITAL) == LEXICAL | CAPITAL) & (not known)
        if place:
            pairs += find(unaccented.phrases, extend(keys[place - 1], keys[place]), 0) & IS_WORD
    return 3 * native >= words and native + min(pairs, 0.25 * words) >= 0.8 * (words - names)
