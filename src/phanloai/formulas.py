"""The apostrophes that keep a spreadsheet from running the text of a CSV file as formulas.

Where Excel splits on semicolons or tabs, it sees no quoted cells in a file of commas. So a formula can start at the
front of a cell, and also after any semicolon, tab or line break within it.
"""

import re

_SIGNS = "=+-@＝＋－＠"
_BREAKS = ";\t\r\n"
_BLANKS = " \0\xa0\ufeff\"'"
"""What may come before the sign. A quotation mark may open a cell, and an apostrophe must survive `restored`."""

_SUSPECT_STARTS = frozenset(_SIGNS + _BLANKS + _BREAKS)
_AT_FRONT = re.compile(f"[\t\r]|[ \t\r\n\0\xa0\ufeff]*[{re.escape(_SIGNS)}]")
_NEGATIVE_NUMBER = re.compile(r"-[0-9]+(?:[.,][0-9]+)*(?:[eE][-+]?[0-9]+)?")
_FORMULA_FOLLOWS = f"(?=[{_BLANKS}]*+[{re.escape(_SIGNS)}])"
_WITHIN = re.compile(f"([{_BREAKS}]){_FORMULA_FOLLOWS}")
_ESCAPED_WITHIN = re.compile(f"'(?<=[{_BREAKS}]'){_FORMULA_FOLLOWS}")  # with the apostrophe first, `re` scans fast


def inert(cell: str) -> str:
    """`cell`, with an apostrophe wherever a formula could start."""
    is_formula = cell[:1] in _SUSPECT_STARTS and _AT_FRONT.match(cell) and not _NEGATIVE_NUMBER.fullmatch(cell)
    if (";" in cell or "\n" in cell or "\t" in cell or "\r" in cell) and _WITHIN.search(cell):  # cheapest first
        cell = _WITHIN.sub(r"\1'", cell)
    return f"'{cell}" if is_formula else cell


def restored(cells: list[str]) -> list[str]:
    """A row without the apostrophes that `inert` put within its cells. One at the front may be the writer's own."""
    return [_ESCAPED_WITHIN.sub("", cell) for cell in cells] if "'" in "".join(cells) else cells
