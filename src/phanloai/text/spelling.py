"""Vietnamese spelling, a string at a time: for building tables and naming features, never per token."""

import functools
import re
import unicodedata

TONE_MARKS = "\u0300\u0301\u0303\u0309\u0323"
VOWEL_MARKS = "\u0302\u0306\u031b"
VOWELS = "aăâeêioôơuưy"
_NUCLEUS = re.compile(f"(qu(?=[{VOWELS}])|gi(?=[{VOWELS}])|[^{VOWELS}]*)([{VOWELS}]+)(.*)", re.DOTALL)
_WITHOUT_DIACRITICS = str.maketrans("đðĐÐ", "ddDD", TONE_MARKS + VOWEL_MARKS)


def split_tones(spelling: str) -> tuple[str, str]:
    """A spelling without the tone marks on its vowels, and those marks."""
    letters, tones = "", ""
    for letter in spelling:
        parts = unicodedata.normalize("NFD", letter)
        toneless = unicodedata.normalize("NFC", "".join(part for part in parts if part not in TONE_MARKS))
        if len(toneless) == 1 and toneless.lower() in VOWELS:
            letters, tones = letters + toneless, tones + "".join(part for part in parts if part in TONE_MARKS)
        else:
            letters += letter
    return letters, tones


@functools.lru_cache(maxsize=1 << 16)
def standard(syllable: str) -> str:
    """A syllable in lower case, with its tone mark where today's newspapers put it: hòa, khỏe, thủy, lượng."""
    if syllable.isascii():
        return syllable.lower()
    syllable = "".join(letter if len(letter.lower()) > 1 else letter.lower() for letter in syllable).replace("ð", "đ")
    letters, tones = split_tones(syllable)
    if len(set(tones)) != 1 or not (parts := _NUCLEUS.fullmatch(letters)):
        return syllable
    onset, vowels, coda = parts.groups()
    if len(coda) > 2 or any(letter in VOWELS for letter in coda):  # a foreign word, such as "café"
        return syllable
    marked = [place for place, vowel in enumerate(vowels) if not vowel.isascii()]
    place = marked[-1] if marked else len(vowels) - 1 if coda else max(len(vowels) - 2, 0)
    return onset + unicodedata.normalize("NFC", vowels[: place + 1] + tones[0] + vowels[place + 1 :]) + coda


def strip_diacritics(text: str) -> str:
    """Text as it is typed without diacritics."""
    return unicodedata.normalize("NFC", unicodedata.normalize("NFD", text).translate(_WITHOUT_DIACRITICS))
