"""Phrases and numbers in Vietnamese or in English."""

from typing import NamedTuple

from phanloai.errors import SettingsError

LANGUAGES = ("vi", "en")

_VIETNAMESE_MARKS = str.maketrans(",.", ".,")


class Wording(NamedTuple):
    """One of the LANGUAGES. Each phrase is written beside its translation, so neither can go missing."""

    language: str

    def say(self, vietnamese: str, english: str) -> str:
        return vietnamese if self.language == "vi" else english

    def counted(self, count: int, vietnamese: str, singular: str, plural: str) -> str:
        return f"{self.number(count)} {self.say(vietnamese, singular if count == 1 else plural)}"

    def number(self, value: float, pattern: str = ",") -> str:
        """1.234,5 or 1,234.5"""
        written = format(value, pattern)
        return self.say(written.translate(_VIETNAMESE_MARKS), written)

    def percent(self, share: float) -> str:
        """With two decimals, and without the sign."""
        return self.number(100 * share, ".2f")


VIETNAMESE, ENGLISH = Wording("vi"), Wording("en")


def check_language(language: str) -> None:
    if language not in LANGUAGES:
        choices = ", ".join(LANGUAGES)
        raise SettingsError(
            f"language cannot be {language!r}. Choose from: {choices}.",
            vietnamese=f"Ngôn ngữ không thể là {language!r}. Hãy chọn trong: {choices}.",
        )
