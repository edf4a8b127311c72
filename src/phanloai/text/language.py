"""Detecting the language: is a text Vietnamese, and typed with its diacritics?"""

from phanloai.text.hash_table import find
from phanloai.text.jit import step
from phanloai.text.keys import extend
from phanloai.text.segmenter import IS_WORD, Segmenter, find_syllables
from phanloai.text.tokens import ACCENTED, CAPITAL, GARBLED, LEXICAL, LOWERED, Tokens

VIETNAMESE, UNACCENTED, NO_WORDS, LEGACY_ENCODING, FOREIGN = range(5)


@step
def detect_language(accented: Segmenter, unaccented: Segmenter, tokens: Tokens, count: int) -> int:
    """One of the codes above. Leaves in `row` the rows of `unaccented` for UNACCENTED, else those of `accented`."""
    find_syllables(accented, tokens, count)
    words, marked, garbled, common, common_native, common_marked = 0, 0, 0, 0, 0, 0
    for place in range(count):
        flags, known = tokens.flags[place], tokens.row[place] < accented.native
        is_marked = known & (flags & ACCENTED != 0)
        # Names say little: English news has Vietnamese ones, and Vietnamese news has foreign ones.
        is_common = (flags & (LEXICAL | CAPITAL) == LEXICAL) & (known | (flags & LOWERED == 0))
        words += flags & LEXICAL != 0
        marked += is_marked
        garbled += flags & GARBLED != 0
        common += is_common
        common_native += is_common & known
        common_marked += is_common & is_marked
    if words == 0:
        return NO_WORDS
    if garbled > max(1, 0.2 * words) and garbled > marked:
        return LEGACY_ENCODING
    is_native = common < 4 or common_native >= 0.5 * common or common_marked >= 0.25 * common
    if is_native and marked >= 0.14 * words:
        return VIETNAMESE
    find_syllables(unaccented, tokens, count)
    if _is_unaccented_vietnamese(unaccented, tokens, count):
        return UNACCENTED
    find_syllables(accented, tokens, count)
    return VIETNAMESE if common_marked >= max(0.1 * common, 20) else FOREIGN  # it may hold a table, or another language


@step
def _is_unaccented_vietnamese(unaccented: Segmenter, tokens: Tokens, count: int) -> bool:
    """Many English words are Vietnamese syllables too (the, man, can, do), but seldom pair up into its words."""
    words, native, names, pairs = 0, 0, 0, 0
    for place in range(count):
        flags, known = tokens.flags[place], tokens.row[place] < unaccented.native
        words += flags & LEXICAL != 0
        native += known | (flags & (ACCENTED | CAPITAL) == ACCENTED)
        names += (flags & (LEXICAL | CAPITAL) == LEXICAL | CAPITAL) & (not known)
        if place:
            pairs += find(unaccented.phrases, extend(tokens.key[place - 1], tokens.key[place]), 0) & IS_WORD
    return 3 * native >= words and native + min(pairs, 0.25 * words) >= 0.8 * (words - names)
