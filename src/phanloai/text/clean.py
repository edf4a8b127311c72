"""Composing marks and dropping invisible characters."""

from phanloai.text.alphabet import ACCENT, ALPHA, COMPOSED_BELOW, DIRTY, FIRST_MARK, MARK_COUNT, VOWEL
from phanloai.text.kernels import Array, step

_LONGEST_SYLLABLE = 10


@step
def clean(characters: Array, alphabet: Array, compositions: Array, cleaned: Array) -> int:
    """Copy `characters` to `cleaned` as NFC without invisible characters or stray marks, and give the new length."""
    length = 0
    for place, character in enumerate(characters):
        if not alphabet[character] & DIRTY:
            cleaned[length] = character
            length += 1
        elif FIRST_MARK <= character < FIRST_MARK + MARK_COUNT:
            if length and cleaned[length - 1] < COMPOSED_BELOW:
                cleaned[length - 1] = compositions[cleaned[length - 1], character - FIRST_MARK] or cleaned[length - 1]
        elif length and _parts_syllables(cleaned[:length], characters[place + 1 :], alphabet):
            cleaned[length] = ord(" ")
            length += 1
    return length


@step
def _parts_syllables(before: Array, after: Array, alphabet: Array) -> bool:
    """Whether an invisible character stands for a space: one syllable has only one run of vowels."""
    left, right = 0, 0
    for back in range(1, min(len(before), _LONGEST_SYLLABLE) + 1):
        if not alphabet[before[-back]] & ALPHA:
            break
        left |= alphabet[before[-back]]
    for character in after[:_LONGEST_SYLLABLE]:
        if not alphabet[character] & ALPHA:
            break
        right |= alphabet[character]
    runs_on = alphabet[before[-1]] & alphabet[after[0]] & VOWEL
    return left & right & VOWEL != 0 and (left | right) & ACCENT != 0 and not runs_on
