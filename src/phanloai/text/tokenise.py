r"""Splitting a text into the tokens that pyvi's pattern gives, in linear time.

At each place the first of these that matches is the token: an abbreviation with its full stop; `==>`, `->`, `...`,
`>>` or a line feed; a web address; a mail address; digits grouped by `.`, `,` or `_`; one character that is neither
`\w` nor `\s`; a run of `\w`. A text always ends in a space, and PADDING more characters follow, so no loop here
needs to test for its end.
"""

from typing import Any

from phanloai.text import alphabet as letters
from phanloai.text.alphabet import (
    ALPHA,
    CASELESS,
    DECIMAL,
    DIGIT,
    HOST,
    INITIAL,
    LINK,
    LOWER,
    MAILBOX,
    ODD,
    SPACE,
    UPPER,
    WORD,
)
from phanloai.text.batch import PADDING
from phanloai.text.instructions import either
from phanloai.text.jit import Array, step, unsigned
from phanloai.text.keys import NOTHING, absorb, seal
from phanloai.text.tokens import (
    ACCENTED,
    ALONE,
    CAPITALS,
    GARBLED,
    LEXICAL,
    NUMBER,
    TIED,
    TITLE,
    Tokens,
)

NEEDS_CLEANING = -1
DOT, COMMA, UNDERSCORE, AT, LINE_FEED = map(ord, ".,_@\n")


def _packed(literal: str) -> int:
    return int.from_bytes(literal.encode())


_TITLES = tuple(map(_packed, ("Tp", "Mr", "Mrs", "Ms", "Dr", "ThS")))
_PAIRS = tuple(map(_packed, ("->", ">>")))
_TRIPLES = tuple(map(_packed, ("==>", "...")))
_SCHEME = _packed("://")


@step
def scan(tokens: Tokens, length: int, alphabet: Array, normalize: bool) -> int:
    """Fill in each token's start, end, key and flags, and give their count, or NEEDS_CLEANING."""
    text, count, start, no_mail_before, tied = tokens.characters, 0, 0, 0, 0
    while start < length:
        first = alphabet[text[unsigned(start)]]
        if first & SPACE:
            start += 1
            continue
        end, digest, rest, following = _read_run(text, alphabet, start, first)
        flags, is_spaced = first >> letters.OPENING_SHIFT, following & SPACE != 0
        if first & ODD | _may_go_on(first, following, alphabet[text[unsigned(end + 1)]]):
            if first & letters.DIRTY:
                return NEEDS_CLEANING
            if normalize and _is_typed_joiner(text, alphabet, start):
                start, tied = end, TIED
                continue
            run_end, is_spaced, flags = end, False, flags & ~ALONE
            end, no_mail_before = _token_end(text, alphabet, start, run_end, no_mail_before)
            if normalize and end == run_end + 1 and flags & LEXICAL:  # an abbreviation has the key of its letters
                flags |= ALONE
            elif end != run_end:
                digest, rest = _read(text[start:end], alphabet)
                flags &= ~LEXICAL
            flags |= _odd_flags(text, alphabet, start, end, normalize and not flags & LEXICAL)
        if rest & (UPPER | CASELESS) | first & DIGIT | first & UPPER * (rest == 0):
            flags = flags & ~TITLE | shape(text[start:end], alphabet)
            is_mixed = flags & (LEXICAL | TITLE | CAPITALS) == LEXICAL and rest & UPPER != 0  # as in "giÃ"
            flags |= GARBLED if is_mixed and rest & letters.ACCENT else 0
        flags |= ACCENTED if (first | rest) & letters.ACCENT else 0
        if (first | rest) & letters.LEGACY and first & ALPHA:
            flags |= GARBLED
        place = unsigned(count)
        tokens.start[place], tokens.end[place] = start, end
        tokens.key[place], tokens.flags[place] = seal(digest, first | rest), flags | tied
        count, start, tied = count + 1, end + is_spaced, 0
    return count


@step
def _read_run(text: Array, alphabet: Array, start: int, first: int) -> tuple[int, Any, int, int]:
    r"""A run of `\w`, or one other character: its end and digest, the union of its later entries, and the next entry.

    Its first letters are read whatever its length, since a branch at its end would be mispredicted for most syllables.
    """
    end, digest, rest, inside = start + 1, absorb(NOTHING, first), 0, first & WORD
    for offset in range(1, PADDING + 1):
        code = alphabet[text[unsigned(start + offset)]]
        inside &= code
        digest, rest = either(inside != 0, absorb(digest, code), digest), either(inside != 0, rest | code, rest)
        end += inside != 0
    following = alphabet[text[unsigned(end)]]
    while following & first & WORD:
        digest, rest, end = absorb(digest, following), rest | following, end + 1
        following = alphabet[text[unsigned(end)]]
    return end, digest, rest, following


@step
def _may_go_on(first: int, following: int, beyond: int) -> bool:
    """Whether a token may go past its run. It cannot if it is in lower case, and one character and a space follow."""
    ends_clause = (first & (ALPHA | UPPER) == ALPHA) & (beyond & SPACE != 0)
    return ((first | following) & LINK != 0) & (following & SPACE == 0) & (not ends_clause)


@step
def shape(spelling: Array, alphabet: Array) -> int:
    """TITLE, CAPITALS and NUMBER, as `str` defines them."""
    some, every, out_of_place, after_cased = 0, DIGIT, False, False
    for character in spelling:
        code = alphabet[character]
        cased = code & CASELESS == 0
        out_of_place |= cased & ((code & UPPER != 0) == after_cased)
        some, every, after_cased = some | code, every & code, cased
    title = TITLE if some & UPPER and not out_of_place else 0
    return title | (CAPITALS if some & (UPPER | LOWER) == UPPER else 0) | (NUMBER if every else 0)


@step
def _read(spelling: Array, alphabet: Array) -> tuple[Any, int]:
    """The digest of a spelling, and the union of its entries."""
    digest, codes = NOTHING, 0
    for character in spelling:
        digest, codes = absorb(digest, alphabet[character]), codes | alphabet[character]
    return digest, codes


@step
def _is_typed_joiner(text: Array, alphabet: Array, place: int) -> bool:
    return text[place] == UNDERSCORE and place > 0 and alphabet[text[place - 1]] & alphabet[text[place + 1]] & WORD != 0


@step
def _odd_flags(text: Array, alphabet: Array, start: int, end: int, alone: bool) -> int:
    first = alphabet[text[start]]
    flags = ALONE if alone or first & DIGIT or (first & letters.PUNCTUATION and end == start + 1) else 0
    if first & letters.LEGACY and not first & ALPHA and _is_in_word(text, alphabet, start, end):
        flags |= GARBLED
    return flags


@step
def _is_in_word(text: Array, alphabet: Array, start: int, end: int) -> bool:
    """Whether a symbol stands where a letter would: as in "®i", "l·i" and "á»“", but not in "40°C" or "«Yagi»,"."""
    before = alphabet[text[start - 1]] if start else SPACE
    if alphabet[text[end]] & ALPHA:
        return before & DIGIT == 0
    return before & ALPHA != 0 and text[end] > 0x7F


@step
def _token_end(text: Array, alphabet: Array, start: int, run_end: int, no_mail_before: int) -> tuple[int, int]:
    r"""Where the token ends, given the end of its run of `\w`; and the place before which no mail address starts."""
    first = alphabet[text[start]]
    if not first & WORD:
        if _ascii(text, start, start + 3) in _TRIPLES:
            return start + 3, no_mail_before
        if _ascii(text, start, start + 2) in _PAIRS:
            return start + 2, no_mail_before
    elif text[run_end] == DOT:
        if _skip(text, alphabet, start, INITIAL) == run_end or _ascii(text, start, run_end) in _TITLES:
            return run_end + 1, no_mail_before
    elif _ascii(text, run_end, run_end + 3) == _SCHEME and not _is_blank(text, alphabet, run_end + 3):
        end = run_end + 3
        while not _is_blank(text, alphabet, end):
            end += 1
        return end, no_mail_before
    if first & MAILBOX and start >= no_mail_before:
        no_mail_before = _skip(text, alphabet, start, MAILBOX)
        end = _domain_end(text, alphabet, no_mail_before + 1) if text[no_mail_before] == AT else 0
        if end:
            return end, no_mail_before
    end = digits_end = _skip(text, alphabet, start, DECIMAL)
    while end > start and text[end] in (DOT, COMMA, UNDERSCORE) and alphabet[text[end + 1]] & DECIMAL:
        end = _skip(text, alphabet, end + 1, DECIMAL)
    return (end if end > digits_end else run_end), no_mail_before


@step
def _domain_end(text: Array, alphabet: Array, start: int) -> int:
    """The end of a domain of two or more parts, or 0."""
    end = first_end = _skip(text, alphabet, start, HOST)
    while end > start and text[end] == DOT and alphabet[text[end + 1]] & HOST:
        end = _skip(text, alphabet, end + 1, HOST)
    return end if end > first_end else 0


@step
def _skip(text: Array, alphabet: Array, place: int, kind: int) -> int:
    while alphabet[text[place]] & kind:
        place += 1
    return place


@step
def _is_blank(text: Array, alphabet: Array, place: int) -> bool:
    return alphabet[text[place]] & SPACE != 0 or text[place] == LINE_FEED


@step
def _ascii(text: Array, start: int, end: int) -> int:
    """Up to three ASCII characters packed like the literals above, or 0."""
    if end - start > 3 or end > len(text):
        return 0
    packed = 0
    for place in range(start, end):
        packed = packed << 8 | (text[place] if text[place] < 0xFF else 0xFF)
    return packed
