"""What docs/search.md says that a search finds, by regular expressions over each text. It uses nothing of phanloai."""

import functools
import re
import unicodedata

TONES = "\u0300\u0301\u0303\u0309\u0323"
LETTER = r"(?:[^\W_]|[\u0300-\u036f])"
WORD = rf"(?:{LETTER}|(?<=\d)[.,](?=\d))+"
SAME = str.maketrans("–—“”‘’_\r\xa0\tÐð", "--\"\"'' \n  Đđ", "\u200b\ufeff\xad")


@functools.cache
def spelling(word):
    """In lower case, with the tone at the end, and once if it was typed twice."""
    letters = unicodedata.normalize("NFD", word.lower())
    return "".join([letter for letter in letters if letter not in TONES] + [tone for tone in TONES if tone in letters])


def unaccented(text):
    return re.sub("[\u0300-\u036f]", "", text).replace("đ", "d")


def spaced(text):
    """With one space on each side of every word, mark and line break."""
    return f" {' '.join(map(spelling, re.findall(rf'{WORD}|[^ ]', text)))} "


def without_joiner(found):
    before, mark, after = found.string[found.start() - 1], found[0], found.string[found.end()]
    return " " if before.isupper() or (mark == "-" and after.isdecimal()) else mark


class Text:
    def __init__(self, *parts):
        text = unicodedata.normalize("NFC", "\n".join(parts).translate(SAME))
        self.accented = spaced(re.sub(r"(?<=[^\W\d_])[-.](?=[^\W_])", without_joiner, text))
        self.unaccented = unaccented(self.accented)

    def holds(self, phrase):
        pattern = pattern_of(phrase)
        return bool(pattern.search(self.unaccented if pattern.pattern.isascii() else self.accented))

    def matches(self, required, excluded=()):
        """`required` is a list of lists of phrases."""
        return all(any(map(self.holds, group)) for group in required) and not any(map(self.holds, excluded))


@functools.cache
def pattern_of(phrase):
    *inner, last = spaced(phrase.translate(SAME)).split()
    parts = (f"{re.escape(one)} " if one[0].isalnum() else f"(?:{re.escape(one)} )?" for one in inner)
    return re.compile(f" {''.join(parts)}{re.escape(last)} ")
