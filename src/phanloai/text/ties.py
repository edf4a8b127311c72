"""Syllables that the user has tied into one word, with underscores or a dictionary. This overrides the segmenter."""

from phanloai.text.alphabet import DIGIT
from phanloai.text.hash_table import find
from phanloai.text.jit import Array, step
from phanloai.text.keys import NOTHING, extend
from phanloai.text.symbols import may_be_term, symbol_key
from phanloai.text.tokens import JOINED, LEXICAL, TIED, Tokens

BEGINNING, ABSENT = -1, -2
"""In a table of phrases, a run of tokens that only begins a phrase; and one that the table lacks."""


@step
def check_typed_ties(tokens: Tokens, count: int, alphabet: Array) -> bool:
    """Untie addresses and long numbers, which are never terms. False if the text had no underscore to obey."""
    flags, every = tokens.flags, 0
    for place in range(count):
        every |= flags[place]
    for place in range(count if every & TIED else 0):
        following = min(place + 1, count - 1)
        if (flags[place] | flags[following]) & TIED:
            spelling = tokens.characters[tokens.start[place] : tokens.end[place]]
            if not may_be_term(spelling, alphabet):
                flags[place] &= ~TIED
                flags[following] &= ~TIED
            elif alphabet[spelling[0]] & DIGIT:  # "30_4" is one token, which a term spells with another underscore
                tokens.key[place] = symbol_key(spelling, alphabet)
    return every & TIED != 0


@step
def tie_compounds(dictionary: Array, keys: Array, flags: Array) -> None:
    """From left to right, tie the longest compound that begins at each token. None splits a word that was typed."""
    start = 0
    while start < len(keys):
        key, stop = NOTHING, start
        for place in range(start, start if flags[start] & TIED else len(keys)):
            key = extend(key, keys[place])
            entry = find(dictionary, key, ABSENT)
            if entry == ABSENT:
                break
            if entry != BEGINNING and not (place + 1 < len(keys) and flags[place + 1] & TIED):
                stop = place + 1
        for place in range(start + 1, stop):
            flags[place] |= TIED
        if stop > start:
            flags[start] |= LEXICAL  # even a lone "5G"
        start = max(stop, start + 1)


@step
def obey_ties(flags: Array) -> None:
    """Make each run of tied tokens exactly one word. It may be a term even if it begins with a digit."""
    for place in range(1, len(flags)):
        if flags[place] & TIED:
            flags[place] |= JOINED
            if not flags[place - 1] & TIED:
                flags[place - 1] = flags[place - 1] & ~JOINED | LEXICAL
        elif flags[place - 1] & TIED:
            flags[place] &= ~JOINED
