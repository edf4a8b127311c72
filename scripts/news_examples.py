"""What the bundled model learns its topics from."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

import phanloai
from scripts.corpora import Row

Example = tuple[str, str, str]

_CONTRADICTED = 0.02
"""A label is dropped if a model of the other articles finds it less probable than this."""
_DIPLOMACY = re.compile(
    r"(?:Tổng Bí thư|Chủ tịch nước|Thủ tướng|Chủ tịch Quốc hội|Ngoại giao|Việt Nam)[^.\n]{0,90}"
    r"(?:hội đàm|hội kiến|điện đàm|thăm (?:chính thức|cấp nhà nước)|tiếp (?:Đại sứ|Tổng thống|Thủ tướng|Ngoại trưởng)"
    r"|đối tác (?:chiến lược|toàn diện)|quan hệ (?:song phương|ngoại giao|hữu nghị)|người phát ngôn)"
    r"|người phát ngôn Bộ Ngoại giao",
    re.IGNORECASE,
)
_OPENING = 600


def examples(rows: Sequence[Row]) -> list[Example]:
    """Text, topic and group, from cleaned rows. Half of the headlines are also examples by themselves."""
    rows = list(_with_diplomacy(_uncontradicted(distinct([row for row in rows if row.label]))))
    headlines = [(row.title, row.label, _group(row)) for row in rows if row.title and row.body and row.draw % 2]
    return [(row.text, row.label, _group(row)) for row in rows] + headlines


def distinct(rows: Sequence[Row]) -> list[Row]:
    """The fullest copy of each article that several crawls hold."""
    return list({row.identity: row for row in sorted(rows, key=lambda row: len(row.text))}.values())


def is_diplomacy(row: Row) -> bool:
    """Whether it opens with a meeting of Vietnamese and foreign leaders, or a statement on foreign affairs."""
    opening = row.text[:_OPENING]
    return row.label in ("thoi-su", "the-gioi") and "Việt Nam" in opening and bool(_DIPLOMACY.search(opening))


def _uncontradicted(rows: Sequence[Row]) -> Iterator[Row]:
    halves = [[row for row in rows if row.draw // 2 % 2 == half] for half in (0, 1)]
    for judged, others in (halves, halves[::-1]):
        model = phanloai.train(((row.text, row.label) for row in others), phanloai.Settings(kind="articles"))
        probabilities = model.probabilities(row.text for row in judged)
        own = probabilities[np.arange(len(judged)), [model.topics.index(row.label) for row in judged]]
        yield from (
            row
            for row, probability in zip(judged, own, strict=True)
            if probability >= _CONTRADICTED or is_diplomacy(row)
        )


def _with_diplomacy(rows: Iterator[Row]) -> Iterator[Row]:
    """Vietnam's diplomacy is world news first. Some outlets file it under home news: half of those keep that too."""
    for row in rows:
        is_moved = row.label == "thoi-su" and is_diplomacy(row)
        if is_moved:
            yield replace(row, label="the-gioi")
        if not is_moved or row.draw // 8 % 2:
            yield row


def _group(row: Row) -> str:
    """An outlet's sections have changed over the years, so its older news is a group apart."""
    return row.outlet if row.source else f"older {row.outlet}"
