"""Composing marks and dropping invisible characters."""

from phanloai.text.alphabet import COMPOSED_BELOW, DIRTY, FIRST_MARK, MARK_COUNT
from phanloai.text.kernels import Array, step


@step
def clean(characters: Array, alphabet: Array, compositions: Array, cleaned: Array) -> int:
    """Copy `characters` to `cleaned` as NFC without invisible characters or stray marks, and give the new length."""
    length = 0
    for character in characters:
        if not alphabet[character] & DIRTY:
            cleaned[length] = character
            length += 1
        elif FIRST_MARK <= character < FIRST_MARK + MARK_COUNT and length and cleaned[length - 1] < COMPOSED_BELOW:
            composed = compositions[cleaned[length - 1], character - FIRST_MARK]
            if composed:
                cleaned[length - 1] = composed
    return length
