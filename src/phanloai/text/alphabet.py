"""What kernels know about each character: an alphabet is an int64 entry per code point.

The low bits of an entry hold the letter that goes into keys; the bits above say what kind of character it is.
The exact alphabet mirrors Python's `str` and `re`, as pyvi uses them. The folded one also moves the tone out of the
letter, reads the eth as đ and an underscore as no letter, and marks what `clean` must remove or compose.
"""

import string
import sys
import unicodedata

import numpy as np
from numpy.typing import NDArray

from phanloai.text.spelling import TONE_MARKS, VOWEL_MARKS, VOWELS, split_tones, strip_diacritics
from phanloai.text.tokens import ALONE, CAPITAL, LEXICAL, LINE_BREAK, TITLE

LETTER = (1 << 21) - 1
WORD = 1 << 21  # \w
SPACE = 1 << 22  # \s, but for the line feed, which is a token
UPPER = 1 << 23
LOWER = 1 << 24  # a title-case letter, such as ǅ, is both
ALPHA = 1 << 25
DIGIT = 1 << 26  # str.isdigit
DECIMAL = 1 << 27  # \d
MAILBOX = 1 << 28  # may come before the @ of an address
HOST = 1 << 29  # may appear in a part of its domain
INITIAL = 1 << 30  # may appear in an abbreviation that keeps its full stop
PUNCTUATION = 1 << 31  # string.punctuation
DIRTY = 1 << 32  # invisible, or a combining mark
ACCENT = 1 << 33  # a Vietnamese letter with a diacritic
LEGACY = 1 << 34  # not Vietnamese, and common in TCVN3, VNI and wrongly decoded text
CASELESS = 1 << 35  # neither UPPER nor LOWER
_FIRST_TONE = 36
TONES = 0b11111 << _FIRST_TONE
VOWEL = 1 << 41
LINK = 1 << 42  # may join runs of \w, or marks, into one token
ODD = 1 << 43  # a token that begins with it needs a closer look
OPENING_SHIFT = 44
"""The bits from here on are the flags of a token that is this character, and perhaps letters in lower case."""

MARKS = "\u0340\u0341" + TONE_MARKS + VOWEL_MARKS + "\u0308\u030a\u030c\u0327"
COMPOSED_BELOW = 0x1F00
FIRST_MARK, MARK_COUNT = 0x300, 0x70


def exact_alphabet() -> NDArray[np.int64]:
    """Characters as pyvi sees them."""
    alphabet = np.arange(sys.maxunicode + 1, dtype=np.int64)
    characters = alphabet.astype(np.uint32).view("U1")
    upper, lower, title = np.strings.isupper(characters), np.strings.islower(characters), np.strings.istitle(characters)
    for point in np.flatnonzero(title):
        if len(small := chr(point).lower()) == 1:
            alphabet[point] = ord(small)
    for kind, where in (
        (WORD, np.strings.isalnum(characters)),
        (SPACE, np.strings.isspace(characters)),
        (UPPER, title),
        (LOWER, lower | (title & ~upper)),
        (CASELESS, ~(title | lower)),
        (ALPHA, np.strings.isalpha(characters)),
        (DIGIT, np.strings.isdigit(characters)),
        (DECIMAL, np.strings.isdecimal(characters)),
        (WORD, _points("_")),
        (MAILBOX, _points(string.ascii_letters + string.digits + "_.+-")),
        (HOST, _points(string.ascii_letters + string.digits + "-")),
        (INITIAL, _points(string.ascii_uppercase + "Đ")),
        (LINK, _points("_.+-@:=>")),
        (PUNCTUATION, _points(string.punctuation)),
        (ODD, np.strings.isdigit(characters)),
        (ODD, _points("_")),
        (LEXICAL << OPENING_SHIFT, np.strings.isalpha(characters)),
        ((CAPITAL | TITLE) << OPENING_SHIFT, title),
        (ALONE << OPENING_SHIFT, _points(string.punctuation)),
        (LINE_BREAK << OPENING_SHIFT, _points("\n")),
    ):
        alphabet[where] |= kind
    alphabet[ord("\n")] &= ~SPACE
    return alphabet


def folded_alphabet(exact: NDArray[np.int64]) -> NDArray[np.int64]:
    """Characters as the normaliser sees them."""
    alphabet = exact.copy()
    alphabet[_points(_legacy_characters())] |= LEGACY
    for point in range(0xC0, COMPOSED_BELOW):
        letter, tone = split_tones(chr(exact[point] & LETTER))
        if letter in VOWELS + "đ" and len(tone) < 2 and exact[point] & LETTER > 0x7F:
            alphabet[point] = exact[point] & ~LETTER | ord(letter) | ACCENT
            alphabet[point] |= 1 << (_FIRST_TONE + TONE_MARKS.index(tone)) if tone else 0
    alphabet[np.isin(alphabet & LETTER, _points(VOWELS))] |= VOWEL
    alphabet[_points("Ðð")] = alphabet[_points("Đđ")]
    alphabet[ord("_")] &= ~WORD
    for point in [*range(0x10000), *range(0xE0000, 0xE01F0)]:
        invisible = unicodedata.category(chr(point)) in ("Cc", "Cf", "Cs") and not chr(point).isspace()
        if invisible or 0 <= point - FIRST_MARK < MARK_COUNT or 0xFE00 <= point <= 0xFE0F:
            alphabet[point] |= DIRTY
    alphabet[alphabet & (DIRTY | LEGACY) != 0] |= ODD
    alphabet[alphabet & ALPHA == 0] |= ALONE << OPENING_SHIFT
    return alphabet


def unaccented_alphabet(folded: NDArray[np.int64]) -> NDArray[np.int64]:
    """Characters as they are typed without diacritics: it gives a spelling the key of its unaccented form."""
    alphabet = folded.copy()
    for point in np.flatnonzero(folded & ACCENT):
        alphabet[point] = folded[ord(strip_diacritics(chr(point)))]
    return alphabet


def compositions() -> NDArray[np.uint16]:
    """The letter that [letter, mark - FIRST_MARK] make together, in whichever order the marks were typed, or 0."""
    by_parts = {}
    for point in range(0x41, COMPOSED_BELOW):
        if unicodedata.is_normalized("NFC", chr(point)):
            by_parts["".join(sorted(unicodedata.normalize("NFD", chr(point))))] = point
    table = np.zeros((COMPOSED_BELOW, MARK_COUNT), np.uint16)
    for parts, point in by_parts.items():
        for mark in MARKS:
            together = "".join(sorted(parts + unicodedata.normalize("NFD", mark)))
            table[point, ord(mark) - FIRST_MARK] = by_parts.get(together, 0)
    return table


def _legacy_characters() -> str:
    """What the usual code pages make of bytes that are not theirs, and what stands for a lost letter."""
    pages = (bytes(range(0x80, 0x100)).decode(name, "ignore") for name in ("cp1252", "mac-roman", "cp437"))
    return "".join(set("?\ufffd").union(*pages) - set("‘’“”–—…•²³\xa0"))  # those are also typed beside letters


def _points(characters: str) -> list[int]:
    return [ord(character) for character in characters]
