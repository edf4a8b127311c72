"""The query language of searches and of subjects' phrases. docs/search.md describes it."""

import re
from collections.abc import Collection, Iterable, Iterator
from contextlib import suppress
from typing import NamedTuple

from phanloai.errors import InputError
from phanloai.limits import QUERY_CHARACTERS
from phanloai.strings import tidy

_QUOTES = '"“”„‟«»＂'
_CHOICE = r"\( (?=[^()]* \sOR\s) [^()]* \)"
_PART = re.compile(
    rf"""(?P<minus> (?<![^\s,(]) [-−] (?=[^\W\d_] | [{_QUOTES}] | {_CHOICE}) | (?<=[\s,]) [-−] (?=\d) )
    | [{_QUOTES}] (?P<quoted>[^{_QUOTES}]*) [{_QUOTES}]?
    | (?P<choice> {_CHOICE} )
    | (?P<comma> (?<!\d), | ,(?!\d) | (?<=\s) AND (?=\s) )
    | (?P<either> (?<![^\s,){_QUOTES}]) OR (?![^\s,({_QUOTES}]) )""",
    re.VERBOSE,
)
_PHRASE = re.compile(r"[^\W_](?:.*[^\W_])?(?: ?[%‰$€£¥₫]|[+#°]+)?")
"""From the first letter or digit to the last, and a sign after it, as in `5%` and `C++`."""


class Query(NamedTuple):
    """A text matches if it holds a phrase of each group in `required`, and none of the `excluded` phrases."""

    required: tuple[tuple[str, ...], ...]
    excluded: tuple[str, ...] = ()

    @property
    def sought(self) -> list[str]:
        """The phrases that a match may hold."""
        return list(dict.fromkeys(phrase for group in self.required for phrase in group))

    def accepts(self, held: Collection[str]) -> bool:
        """Whether a text matches, given the phrases that it holds."""
        has_each = all(any(phrase in held for phrase in group) for group in self.required)
        return has_each and not any(phrase in held for phrase in self.excluded)


class QueryError(InputError):
    """What was typed asks for nothing, or is too long."""


def parse_query(typed: str) -> Query:
    """Raises QueryError. No punctuation is an error: a quote may stay open, and a stray `OR` is ignored."""
    if len(typed) > 3 * QUERY_CHARACTERS or len(typed := tidy(typed)) > QUERY_CHARACTERS:  # NFD is up to 3× as long
        raise QueryError(
            f"A search can have {QUERY_CHARACTERS:,} characters. Shorten it.",
            vietnamese=f"Câu tìm kiếm dài tối đa {QUERY_CHARACTERS} ký tự. Hãy rút ngắn.",
        )
    required: list[list[str]] = []
    excluded: list[str] = []
    operators: set[str] = set()
    for kind, written in _parts(typed):
        if kind not in ("plain", "quoted"):
            operators.add(kind)
        elif phrase := _PHRASE.search(written):
            if "minus" in operators:
                excluded.append(phrase[0])
            elif "either" in operators and required:
                required[-1].append(phrase[0])
            else:
                required.append([phrase[0]])
            operators.clear()
        elif kind == "quoted":
            operators.discard("minus")
    if excluded and not required:
        raise QueryError(
            "This search only leaves articles out. Add what to look for, as in: giá vàng -thế giới",
            vietnamese="Câu tìm kiếm này chỉ loại bài ra. Hãy thêm điều cần tìm, ví dụ: giá vàng -thế giới",
        )
    if not required:
        raise QueryError("A search needs a letter or a digit.", vietnamese="Câu tìm kiếm cần có chữ cái hoặc chữ số.")
    return Query(tuple(map(tuple, required)), tuple(excluded))


def parse_queries(entries: Iterable[str]) -> dict[str, Query]:
    """Those of the entries that ask for something."""
    queries = {}
    for entry in entries:
        with suppress(QueryError):
            queries[entry] = parse_query(entry)
    return queries


def _parts(typed: str) -> Iterator[tuple[str, str]]:
    """The operators and the text between them, each with its kind."""
    previous: re.Match[str] | None = None
    done = 0
    for part in _PART.finditer("" if typed == "OR" else typed):
        kind = str(part.lastgroup)
        yield "plain", typed[done : part.start()]
        if kind == "choice":  # after a minus, each of its phrases is excluded
            is_excluded = previous is not None and previous.lastgroup == "minus" and previous.end() == part.start()
            for inner, written in _parts(part[kind][1:-1]):
                yield "minus" if is_excluded and inner == "either" else inner, written
        else:
            yield kind, part[kind]
        previous, done = part, part.end()
    yield "plain", typed[done:]
