"""Why a text has no topic, a column its kind, or a cell was left out."""

from enum import Enum
from typing import Any, Self


class ReasonCode(Enum):
    """Each value is the English wording."""

    NO_WORDS = "The text has no words."
    LEGACY_ENCODING = "The text looks like TCVN3, VNI or wrongly decoded bytes. Convert it to Unicode."
    FOREIGN = "The text does not look like Vietnamese."
    NO_KNOWN_WORDS = "The model knows none of the text's words."

    CHOSEN = "as you chose"
    NO_HEADING = "it has no heading"
    IDENTIFIER_HEADING = "a name or identifier, by its heading"
    DATES = "dates"
    SERIAL_NUMBERS = "serial numbers, which identify rows"
    CONSTANT = "the same in every row"
    NUMBERS = "numbers"
    CATEGORIES = "{values:,} values"
    TOO_MANY_VALUES = "over {values:,} different values, like names or identifiers"
    RARELY_REPEATS = "{values:,} different values in {rows:,} rows, like names or identifiers"

    EMPTY = "empty"
    UNSEEN = "never seen in training"
    NOT_A_NUMBER = "not a number"
    NO_LABEL = "no label"


class Reason(str):
    """The English wording, as records hold it. A page in another language goes by `code` and `figures`."""

    code: ReasonCode
    figures: dict[str, int]

    def __new__(cls, code: ReasonCode, **figures: int) -> Self:
        reason = super().__new__(cls, code.value.format(**figures))
        reason.code, reason.figures = code, figures
        return reason

    def __getnewargs_ex__(self) -> tuple[tuple[ReasonCode], dict[str, Any]]:
        return (self.code,), self.figures
