"""Normalising: composing marks, dropping invisible characters, and reading headlines in capitals as sentences.

Letter case and the place of the tone mark are normalised by the alphabet, as each token's key is made.
"""

from phanloai.text.alphabet import ACCENT, ALPHA, COMPOSED_BELOW, DIRTY, FIRST_MARK, MARK_COUNT, VOWEL
from phanloai.text.jit import Array, step
from phanloai.text.tokens import ACCENTED, CAPITAL, CAPITALS, LEXICAL, LINE_BREAK, LOWERED, TITLE

_LONGEST_SYLLABLE = 10
_LONGEST_NAME = 3
"""A line of up to this many capitalised syllables is more often a name than a headline."""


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
        elif length and _separates_syllables(cleaned[:length], characters[place + 1 :], alphabet):
            cleaned[length] = ord(" ")
            length += 1
    return length


@step
def _separates_syllables(before: Array, after: Array, alphabet: Array) -> bool:
    """Whether an invisible character replaces a space: one syllable has only one run of vowels."""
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


@step
def lower_headlines(flags: Array) -> None:
    """Read a line that has no syllable in lower case as a sentence: only its first capital stays."""
    start = 0
    while start < len(flags):
        end, syllables, shouted, lower_case = start, 0, 0, False
        while end < len(flags) and not flags[end] & LINE_BREAK and not lower_case:
            lower_case = flags[end] & (LEXICAL | CAPITAL) == LEXICAL
            syllables += flags[end] & LEXICAL != 0
            shouted += flags[end] & (CAPITALS | ACCENTED) == CAPITALS | ACCENTED
            end += 1
        while end < len(flags) and not flags[end] & LINE_BREAK:
            end += 1
        if not lower_case and (syllables > _LONGEST_NAME or shouted > 1):
            _to_sentence_case(flags[start:end])
        start = end + 1


@step
def _to_sentence_case(flags: Array) -> None:
    opening = CAPITAL | TITLE
    for place in range(len(flags)):
        if flags[place] & LEXICAL:
            flags[place] = flags[place] & ~(CAPITAL | CAPITALS | TITLE) | LOWERED | opening
            opening = 0
