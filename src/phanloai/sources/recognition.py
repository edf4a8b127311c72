"""Telling from its contents whether a text file or a stream holds one article, a page, JSON or a table."""

import csv
import io
import re
from itertools import islice

from phanloai.limits import HEADER_ROWS
from phanloai.sources.delimited import SEPARATORS
from phanloai.sources.records import Columns, fold

_OPENINGS = re.compile(
    r'\s*(?:(?P<json>(?:\[\s*)?\{\s*"|\[\s*\[\s*["\d]|\[\s*"(?:[^"\\\n]|\\.)*+"\s*,)'
    r'|(?P<html><(?:!doctype html|html|!-- saved from))|(?P<csv>"?sep=.)|(?P<rtf>\{\\rtf))',
    re.IGNORECASE,
)
_LINE = re.compile(r"[^\r\n]{1,500}")
_SEPARATOR = re.compile(f"[{SEPARATORS}]")
_UNLIKE_PROSE = re.compile(rf"[{SEPARATORS}](?:[^\s\d]|(?<!\d.)\d|(?<=\t))")
"""Prose has no tabs, and has a space after a comma unless that is inside a number."""
_HEADING = rf" *+[^{SEPARATORS} ]*+(?: [^{SEPARATORS} ]++){{0,3}}+(?<!\.) *+"
_HEADINGS = re.compile(f"{_HEADING}(?:[{SEPARATORS}]{_HEADING})*+")
"""Up to four words each, and no sentences."""
_LIST_MARKER = re.compile(r"\W*|\w{1,3}[.)]|.{1,30}:")
_LONGEST_TITLE = 120
_FIVE_WORDS = rf"(?=[^\r\n]{{0,100}}?(?:[^{SEPARATORS} \r\n]{{1,20}}+ ){{4}}[^{SEPARATORS} \r\n])"
_PROSE = re.compile(rf"(?:[\r\n]*+{_FIVE_WORDS}[^\r\n]{{1,{_LONGEST_TITLE}}}+){{1,{HEADER_ROWS}}}?[^\r\n]")
"""How most articles start: lines with too many words in a row to be headings, down to one too long for a title."""
_SAMPLE = 1 << 16


def format_by_contents(text: str, columns: Columns) -> str:
    """For standard input, and for .txt files: Excel gives that suffix to its tables. `text` may be only the start."""
    if opening := _OPENINGS.match(text):
        return str(opening.lastgroup)
    if "\t" not in text and _PROSE.match(text):
        return "text"
    for number, line in enumerate(islice(_LINE.finditer(text), HEADER_ROWS)):
        if _begins_table(line, number == 0, columns):
            return "csv"
        if len(line[0]) > _LONGEST_TITLE:  # a paragraph: any table below it is part of the article
            break
    return "text"


def _begins_table(line: re.Match[str], is_first: bool, columns: Columns) -> bool:
    """Whether the text is a table from this line on. The lines above it are then its title and notes."""
    has_tabs = "\t" in line[0]  # prose has none, so beside tabs a heading may be of any length
    if not (has_tabs or _HEADINGS.fullmatch(line[0])):
        return False
    if not _SEPARATOR.search(line[0]):
        return is_first and _begins_one_column(line, columns)
    is_named = _names_columns(line[0], columns)
    if is_named and is_first:
        return True
    if not (is_named or _UNLIKE_PROSE.search(line[0])):
        return False
    separator = "\t" if has_tabs else max(SEPARATORS, key=line[0].count)
    rows = _sample_rows(line.string[line.start() : line.start() + _SAMPLE], separator)
    if is_named:
        return len(rows) > 1 and all(len(row) > 1 for row in rows)
    return len(rows) > (1 if has_tabs else 2) and _hold_articles(rows)


def _begins_one_column(line: re.Match[str], columns: Columns) -> bool:
    """The text column's heading, with a row right below it."""
    if fold(line[0].strip('"')) not in columns.headings["text"]:
        return False
    return len(below := line.string[line.end() : line.end() + 5].splitlines()) > 1 and bool(below[1])


def _names_columns(line: str, columns: Columns) -> bool:
    """Whether it has headings that are read. One is not enough if it may be a headline such as "Văn bản, hồ sơ"."""
    headings = line.split("\t") if "\t" in line else _SEPARATOR.split(line)
    folded = {fold(heading.strip('" ')) for heading in headings}
    named = sum(not folded.isdisjoint(spellings) for spellings in columns.headings.values())
    return fold(columns.text or "text") in folded or named > (0 if _UNLIKE_PROSE.search(line) else 1)


def _hold_articles(rows: list[list[str]]) -> bool:
    """Rows of one width, with sentences in them. A table of figures, or a list, is an article itself."""
    if any(len(row) != len(rows[0]) for row in rows):
        return False
    filled = [column for column in zip(*rows, strict=True) if not all(map(_LIST_MARKER.fullmatch, column))]
    return len(filled) > 1 and any("".join(column[1:]).count(" ") >= 3 * len(column[1:]) for column in filled)


def _sample_rows(sample: str, separator: str) -> list[list[str]]:
    """The first rows that are not blank, without one that the sample's end may have cut, or short notes below them."""
    rows = [row for row in csv.reader(io.StringIO(sample, newline=""), delimiter=separator) if "".join(row).strip()]
    if len(sample) == _SAMPLE:
        return rows[:-1]
    while rows and len(rows[-1]) == 1 and len(rows[-1][0]) <= _LONGEST_TITLE:
        rows.pop()
    return rows
