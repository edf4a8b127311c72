"""Taking out of crawled articles what would teach the wrong thing: it marks an outlet or a desk, and not a topic."""

import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import cache

from scripts.corpora import Row

GLUED_SOURCES = ("znews-2025", "tuoitre-2025", "vnexpress-subsections-2025", "vnexpress-tienphong-2025")
"""These crawls lost the spaces around links and italics."""
TEASED_SOURCES = {"tuoitre-2025": 1, "znews-2025": 2, "vtv-2025": 1}
"""How many sentences at the end of an article usually advertise another."""
_BOILERPLATE_ARTICLES = 5
_FEWEST_SENTENCES = 4
_KNOWN, _COMMON = 2, 200
"""How often a word must occur in sound text to be a word, and to be a common one."""

_LETTERS = re.compile(r"[^\W\d_]+")
_SENTENCE_END = re.compile(r"(?<=[.!?…]) +|(?<=[.!?…][\"”]) +|\s*\n\s*")
_CAPITALS = "".join(filter(str.isupper, map(chr, range(0x1F00))))
_NAME = rf"[{_CAPITALS}@][\w@&/'.-]*+"
_CREDIT_WORD = r"(?:Ảnh|Hình|Video|Clip|Đồ họa|Nguồn)(?: [^\W\d]+){0,3}"
_CREDIT = re.compile(
    rf"\({_CREDIT_WORD} ?:[^()\n]{{0,80}}\)"
    rf"|- {_CREDIT_WORD} ?: ?(?:[{_CAPITALS}./]+\b\.? ?){{0,4}}"  # the name is in capitals, and the text runs on
    rf"|\b{_CREDIT_WORD} ?: ?(?:{_NAME}(?<!\.),? ?){{0,3}}(?:{_NAME})?"
)
_READ_MORE = re.compile(r"(?:> ?Đọc tiếp|>> ?Xem thêm|Xem thêm:).{0,1000}\Z", re.DOTALL)
_BYLINE = re.compile(rf"(?:(?:{_NAME}|[-,&]|theo|tổng hợp|thực hiện|ghi) ?){{1,12}}(?:\((?i:theo|nguồn)[^()]*\))?")


def cleaned(rows: Sequence[Row]) -> list[Row]:
    """The same articles without glued words, photo credits, bylines, teasers and boilerplate."""
    rows = [replace(row, title=_nfc(row.title), lead=_nfc(row.lead), body=_nfc(row.body)) for row in rows]
    unglue = word_splitter(row.title if row.source in GLUED_SOURCES else row.text for row in rows)
    bodies = (
        _LETTERS.sub(lambda word: unglue(word[0]), row.body) if row.source in GLUED_SOURCES else row.body
        for row in rows
    )
    sentences = [_own_sentences(body, row) for body, row in zip(bodies, rows, strict=True)]
    by_opening = {tuple(some[:2]): some for some in sentences}  # or an article that several crawls hold would be lost
    articles = Counter(sentence for some in by_opening.values() for sentence in set(some))
    return [
        replace(row, body=" ".join(sentence for sentence in some if articles[sentence] < _BOILERPLATE_ARTICLES))
        for row, some in zip(rows, sentences, strict=True)
    ]


def word_splitter(sound_texts: Iterable[str]) -> Callable[[str], str]:
    """A function that splits a word that the sound texts lack, such as "mậtmới", into a common word and another."""
    counts = Counter(word for text in sound_texts for word in _LETTERS.findall(text))

    @cache
    def split(word: str) -> str:
        if counts[word] >= _KNOWN or len(word) > 40:
            return word
        parts = [(word[:place], word[place:]) for place in range(1, len(word))]
        likely = [pair for pair in parts if is_likely(*pair)]
        best = max(likely, key=lambda pair: (counts[pair[0]] + 1) * (counts[pair[1]] + 1), default=None)
        return " ".join(map(split, best)) if best else word

    def is_likely(left: str, right: str) -> bool:
        rarer, commoner = sorted(counts[part] * (len(part) > 1 or not part.isascii()) for part in (left, right))
        if left[-1].islower() and right[0].isupper():
            return commoner >= _COMMON
        return commoner >= _COMMON and rarer >= _KNOWN and (rarer >= _COMMON / 10 or not (left + right).isascii())

    return split


def _own_sentences(body: str, row: Row) -> list[str]:
    """Each sentence once, without those that the article's writer did not write."""
    body = _CREDIT.sub("\n", _READ_MORE.sub("", body))
    sentences = list(dict.fromkeys(filter(None, map(str.strip, _SENTENCE_END.split(body)))))
    while sentences and _is_byline(sentences[-1]):
        sentences.pop()
    return sentences[: max(len(sentences) - TEASED_SOURCES.get(row.source, 0), _FEWEST_SENTENCES)]


def _is_byline(sentence: str) -> bool:
    return len(sentence) < 100 and not sentence.endswith(".") and bool(_BYLINE.fullmatch(sentence))


def _nfc(text: str) -> str:
    return unicodedata.normalize("NFC", text)
