"""Reading headlines in Title Case or CAPITALS as the sentence that they are."""

from phanloai.text.kernels import Array, step
from phanloai.text.tokens import ACCENTED, CAPITAL, CAPITALS, LEXICAL, LINE_BREAK, QUIETED, TITLE

_LONGEST_NAME = 3
"""A line of up to this many capitalised syllables is more often a name than a headline."""


@step
def quiet_headlines(flags: Array) -> None:
    """Take the capitals, but for the first, from each line that has no syllable in lower case."""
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
            _quiet(flags[start:end])
        start = end + 1


@step
def _quiet(flags: Array) -> None:
    opening = CAPITAL | TITLE
    for place in range(len(flags)):
        if flags[place] & LEXICAL:
            flags[place] = flags[place] & ~(CAPITAL | CAPITALS | TITLE) | QUIETED | opening
            opening = 0
