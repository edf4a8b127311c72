"""Words that the user has decided: typed with underscores, or listed in a dictionary. They overrule the segmenter."""

from phanloai.text.hash_table import find
from phanloai.text.jit import Array, step
from phanloai.text.keys import NOTHING, extend
from phanloai.text.tokens import JOINED, LEXICAL, TIED

BEGINNING, ABSENT = -1, -2
"""In a table of phrases, a run of tokens that only begins a phrase; and one that the table lacks."""


@step
def tie_compounds(dictionary: Array, keys: Array, flags: Array) -> None:
    """From left to right, tie the longest compound that begins at each token. None splits a word that was typed."""
    start = 0
    while start < len(keys):
        key, stop = NOTHING, start + 1
        for place in range(start, start if flags[start] & TIED else len(keys)):
            key = extend(key, keys[place])
            entry = find(dictionary, key, ABSENT)
            if entry == ABSENT:
                break
            if entry != BEGINNING and not (place + 1 < len(keys) and flags[place + 1] & TIED):
                stop = place + 1
        for place in range(start + 1, stop):
            flags[place] |= TIED
        start = stop


@step
def obey_ties(flags: Array) -> None:
    """Make each run of tied tokens a word, and no more than that. It may be a term even if it begins with a figure."""
    every = 0
    for place in range(len(flags)):
        every |= flags[place]
    for place in range(1, len(flags) if every & TIED else 0):
        if flags[place] & TIED:
            flags[place] |= JOINED
            if not flags[place - 1] & TIED:
                flags[place - 1] = flags[place - 1] & ~JOINED | LEXICAL
        elif flags[place - 1] & TIED:
            flags[place] &= ~JOINED
