"""Is a text Vietnamese, and typed with its diacritics?"""

from phanloai.text.kernels import step
from phanloai.text.keys import extend
from phanloai.text.segmenter import IS_WORD, Segmenter, find_syllables
from phanloai.text.table import find
from phanloai.text.tokens import ACCENTED, CAPITAL, GARBLED, LEXICAL, Tokens

VIETNAMESE, WITHOUT_DIACRITICS, NO_WORDS, LEGACY_ENCODING, FOREIGN = range(5)

REASONS = {
    NO_WORDS: "The text has no words.",
    LEGACY_ENCODING: "The text looks like TCVN3, VNI or wrongly decoded bytes. Convert it to Unicode.",
    FOREIGN: "The text does not look like Vietnamese.",
}


@step
def judge(accented: Segmenter, bare: Segmenter, tokens: Tokens, count: int) -> int:
    """The verdict on a text. Leaves in `row` the rows of `bare` for WITHOUT_DIACRITICS, else those of `accented`."""
    find_syllables(accented, tokens, count)
    words, native, marked, garbled, names = 0, 0, 0, 0, 0
    for place in range(count):
        flags, known = tokens.flags[place], tokens.row[place] < accented.native
        words += flags & LEXICAL != 0
        native += known
        marked += known & (flags & ACCENTED != 0)
        garbled += flags & GARBLED != 0
        names += (flags & (LEXICAL | CAPITAL) == LEXICAL | CAPITAL) & (not known)
    if words == 0:
        return NO_WORDS
    if garbled > max(1, 0.2 * words) and garbled > marked:
        return LEGACY_ENCODING
    if marked >= 0.3 * words or (marked >= 0.14 * words and native >= 0.5 * (words - names)):
        return VIETNAMESE
    find_syllables(bare, tokens, count)
    if _reads_without_diacritics(bare, tokens, count):
        return WITHOUT_DIACRITICS
    find_syllables(accented, tokens, count)
    return VIETNAMESE if marked >= max(0.15 * words, 20) else FOREIGN


@step
def _reads_without_diacritics(bare: Segmenter, tokens: Tokens, count: int) -> bool:
    """Many English words are Vietnamese syllables too (the, man, can, do), but seldom pair up into its words."""
    words, native, names, pairs = 0, 0, 0, 0
    for place in range(count):
        flags, known = tokens.flags[place], tokens.row[place] < bare.native
        words += flags & LEXICAL != 0
        native += known or flags & ACCENTED != 0
        names += flags & (LEXICAL | CAPITAL) == LEXICAL | CAPITAL and not known
        if place:
            pairs += find(bare.phrases, extend(tokens.key[place - 1], tokens.key[place]), 0) & IS_WORD
    return native >= 0.4 * words and native + min(pairs, 0.25 * words) >= 0.8 * (words - names)
