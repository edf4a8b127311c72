"""Emoji, emoticons, numbers and punctuation as tokens that may be terms, for a model of short texts.

`:)))))` is read as `:))`, `!!!!` as `!!`, and `đẹppp` as `đẹp`. An emoji loses its skin tone and gender. `10/10`,
`-_-` and a flag are one token each. So a token is always spelt by its first characters. An address is never a term,
nor is a number as long as a telephone's.
"""

from typing import Any

from phanloai.text.alphabet import DIGIT, LETTER, PUNCTUATION, WORD
from phanloai.text.jit import Array, in_place_kernel, step
from phanloai.text.keys import NOTHING, absorb, seal
from phanloai.text.spelling import standard
from phanloai.text.tokenise import AT, DOT, UNDERSCORE
from phanloai.text.tokens import (
    ACCENTED,
    COMMONPLACE,
    COUNTED,
    JOINED,
    LEXICAL,
    LINE_BREAK,
    TELLING,
    TIED,
    TokenBatch,
    Tokens,
    tokens_of,
)

_MOST_DIGITS = 6
_WIDE_UNDERSCORE = 0xFF3F
"""Replaces an underscore, which in a term would join syllables."""
_COLON, _SLASH, _LESS, _THREE = map(ord, ":/<3")
_EYES, _NOSES, _MOUTHS = (tuple(map(ord, part)) for part in (":;=", "-'", ")(][<>*|dpvo3"))
_UPRIGHT_EYES, _GREATER = tuple(map(ord, "^-@>=*")), ord(">")
_SIGNS = (0x2640, 0x2642, 0x20E3)
"""Female, male and the keycap. Like a skin tone, each only varies the emoji before it."""


def standard_token(spelling: str) -> str:
    """How a term spells a syllable or a symbol."""
    if spelling[0].isalpha():
        return standard(spelling.rstrip("."))
    spelling = standard(spelling).replace("_", chr(_WIDE_UNDERSCORE))
    return spelling.replace("d", "D") if ord(spelling[0]) in _EYES else spelling


@in_place_kernel
def join_symbols(batch: TokenBatch, alphabet: Array) -> None:
    """Make one token of each symbol, and set COUNTED, TELLING and COMMONPLACE. Later tokens move up."""
    kept = 0
    for text in range(len(batch.languages)):
        tokens, count = tokens_of(batch, text), batch.bounds[text + 1] - batch.bounds[text]
        batch.bounds[text], kept = kept, _join(tokens, count, alphabet, batch, kept)
    batch.bounds[-1] = kept


@step
def _join(tokens: Tokens, count: int, alphabet: Array, batch: TokenBatch, kept: int) -> int:
    """Write a text's tokens into the batch after the first `kept` tokens, and give the new total."""
    text, place, joined = tokens.characters, 0, JOINED
    while place < count:
        start, end, key, flags = tokens.start[place], tokens.end[place], tokens.key[place], tokens.flags[place]
        following = place + 1
        if flags & LEXICAL:
            plain_end = _unstretched_end(text, alphabet, start, end, flags & ACCENTED != 0)
            if plain_end < end and not alphabet[text[start]] & DIGIT:  # a compound may begin with "1000"
                end, key = plain_end, symbol_key(text[start:plain_end], alphabet)
            flags = (flags if flags & TIED else flags & (joined | ~JOINED)) | COUNTED | TELLING
            flags |= COMMONPLACE * (end - start <= 2)
        elif not flags & LINE_BREAK and may_be_term(text[start:end], alphabet):
            end, following, is_telling = _symbol(tokens, count, place, alphabet)
            is_commonplace = end - start <= 2 or following > place + 1 or not alphabet[text[start]] & WORD
            key, flags = symbol_key(text[start:end], alphabet), flags | COUNTED | TELLING * is_telling
            flags |= COMMONPLACE * is_commonplace
        batch.start[kept], batch.end[kept], batch.key[kept], batch.flags[kept] = start, end, key, flags
        place, kept, joined = following, kept + 1, JOINED if flags & LEXICAL else 0
    return kept


@step
def _unstretched_end(text: Array, alphabet: Array, start: int, end: int, is_accented: bool) -> int:
    """Where a word ends without the repeats of its last letter. "full" keeps its own, and "kkkkk" keeps three."""
    first = end - 1
    while first > start and alphabet[text[first - 1]] & LETTER == alphabet[text[end - 1]] & LETTER:
        first -= 1
    if first == start:
        return min(end, start + 3)
    return first + 1 if is_accented or end - first > 2 else end


@step
def may_be_term(spelling: Array, alphabet: Array) -> bool:
    """Whether a token is neither an address nor a number as long as a telephone's."""
    digits, is_address = 0, False
    for character in spelling:
        digits += alphabet[character] & DIGIT != 0
        is_address |= len(spelling) > 1 and character in (AT, _COLON)
    return digits <= _MOST_DIGITS and not is_address


@step
def _symbol(tokens: Tokens, count: int, place: int, alphabet: Array) -> tuple[int, int, bool]:
    """Where its spelling ends; the token after it; and whether it says more than punctuation does."""
    text, start, own_end = tokens.characters, tokens.start[place], tokens.end[place]
    first, end, whole_end = text[start], own_end + 0, own_end + 0
    is_telling = not alphabet[first] & PUNCTUATION
    if alphabet[first] & DIGIT:
        is_short = place + 2 < count and own_end - start <= 2 and tokens.end[place + 2] - own_end <= 3
        if is_short and text[own_end] == _SLASH and alphabet[text[own_end + 1]] & DIGIT:
            end = whole_end = tokens.end[place + 2]
    elif is_telling:
        end = whole_end = own_end + (_is_flag_letter(first) and _is_flag_letter(text[own_end]))
    else:
        last = _emoticon_end(text, alphabet, start) - 1
        is_telling = last > start
        end = whole_end = max(own_end, last + 1)
        while alphabet[text[whole_end]] & LETTER == alphabet[text[end - 1]] & LETTER:
            whole_end += 1
        end = min(whole_end, end + (is_telling or end == start + 1))
    while text[whole_end] in _SIGNS or 0x1F3FB <= text[whole_end] <= 0x1F3FF:
        whole_end += 1
    following = place + 1
    while following < count and tokens.start[following] < whole_end:
        following += 1
    if tokens.end[following - 1] > whole_end + (text[whole_end] == DOT and tokens.flags[following - 1] & LEXICAL != 0):
        return own_end, place + 1, not alphabet[first] & PUNCTUATION  # it would end inside a token, as in ":vui"
    return end, following, is_telling


@step
def _emoticon_end(text: Array, alphabet: Array, start: int) -> int:
    """After the first character of the mouth, or after the second eye. `start` where there is no emoticon."""
    first, second = text[start], text[start + 1]
    if first in _UPRIGHT_EYES and second in (UNDERSCORE, DOT):
        return start + 3 if text[start + 2] == (_LESS if first == _GREATER else first) else start
    mouth = start + 1 + (first in _EYES and second in _NOSES)
    if first in _EYES and alphabet[text[mouth]] & LETTER in _MOUTHS:
        is_figure = text[mouth] == _THREE and start > 0 and alphabet[text[start - 1]] & WORD != 0  # as in "pin:3 sao"
        return start if is_figure else mouth + 1
    return start + 2 if (first == _LESS and second == _THREE) or (first == _GREATER and second == _LESS) else start


@step
def _is_flag_letter(character: int) -> bool:
    return 0x1F1E6 <= character <= 0x1F1FF


@step
def symbol_key(spelling: Array, alphabet: Array) -> Any:
    """The key of a token as `standard_token` spells it."""
    digest, codes = NOTHING, 0
    for character in spelling:
        code = alphabet[_WIDE_UNDERSCORE] if character == UNDERSCORE else alphabet[character]
        digest, codes = absorb(digest, code), codes | code
    return seal(digest, codes)
