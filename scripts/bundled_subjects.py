"""The subjects of the bundled model: corpus/subjects.toml, with examples from VnExpress's sub-sections."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import compress
from pathlib import Path

import numpy as np
from scipy.sparse import csc_matrix

from phanloai.definitions.file import Definition, read_definitions
from phanloai.definitions.pool import Pool
from phanloai.definitions.subjects import learn_subjects
from phanloai.model.subject import Subject
from scripts.corpora import Row

DEFINITIONS = Path(__file__).parents[1] / "corpus" / "subjects.toml"

SUBSECTIONS = {
    "bong-da": ("Bóng đá", "Ngoại hạng Anh", "Bundesliga", "V-League", "Fifa Club World Cup 2025", "FCWC 2025"),
    "tennis": ("Tennis",),
    "chay-bo": ("Marathon",),
    "chung-khoan": ("Chứng khoán",),
    "ngan-hang": ("Ebank",),
    "lao-dong": ("Việc làm",),
    "giao-thong": ("Giao thông",),
    "xe-dien": ("Xe điện",),
    "ai": ("AI", "AI4VN 2025"),
    "vu-tru": ("Vũ trụ",),
    "moi-truong": ("Môi trường", "Netzero", "NetZero"),
    "quan-su": ("Quân sự",),
    "tuyen-sinh": ("Tuyển sinh",),
    "du-hoc": ("Du học",),
    "vaccine": ("Vaccine", "Phòng vệ HPV"),
    "phim": ("Phim",),
    "am-nhac": ("Nhạc",),
    "thoi-trang": ("Thời trang",),
    "sach": ("Sách",),
    "nguoi-noi-tieng": ("Giới sao",),
    "am-thuc": ("Ẩm thực",),
}
"""For each subject, the sub-sections of VnExpress that mean the same."""
WIDER = {"lao-dong": 2, "xe-dien": 2, "moi-truong": 2, "vaccine": 2, "am-thuc": 2, "ngan-hang": 4, "ai": 4}
"""The editors file much of these subjects elsewhere. Other outlets' articles that name one are examples too, if they
hold this many of its words."""
_MOSTLY = 0.75
"""Where this share of a sub-section holds one of the subject's words, most of the rest is filed there by mistake."""
_PLAIN_NO_ONE_IN = 4


def has_subsection(row: Row) -> bool:
    return row.outlet == "vnexpress" and bool(row.subsection and row.body)


def learn_bundled_subjects(rows: Sequence[Row]) -> list[Subject]:
    """Every row with a body is an unlabelled article, and those with a title may be examples or counterexamples."""
    rows = list({row.text: row for row in rows if row.body}.values())
    pool, titled = Pool(row.text for row in rows), [row for row in rows if row.title]
    definitions = read_definitions(DEFINITIONS).subjects
    in_titles = _words_held(Pool(row.title for row in titled), [row.title for row in titled], definitions)
    in_texts = _words_held(pool, [row.text for row in titled], definitions)
    marked = [_marked(one, titled, *held) for one, *held in zip(definitions, in_titles, in_texts, strict=True)]
    return [learnt.subject for learnt in learn_subjects(pool, marked)]


def _words_held(pool: Pool, texts: Sequence[str], definitions: Sequence[Definition]) -> list[csc_matrix]:
    """For each definition, the counts of its words: [text, word]. One near the start counts more than once."""
    words = list(dict.fromkeys(word for one in definitions for word in one.words))
    counts = pool.count_words(words)[[pool.row_of[text] for text in texts]]
    return [counts[:, [words.index(word) for word in one.words]] for one in definitions]


def _marked(definition: Definition, rows: Sequence[Row], in_title: csc_matrix, in_text: csc_matrix) -> Definition:
    """With examples and counterexamples. An article *names* a subject if it holds two of its words, one in its title.

    The subject's sub-sections are examples. The other sub-sections are counterexamples, unless an article names it.
    Where that is too little, articles that name it are examples, and some that mention it at most once are not.
    """
    subsections, words = SUBSECTIONS.get(definition.label, ()), in_text.getnnz(axis=1)
    is_named = (in_title.getnnz(axis=1) > 0) & (words > 1)
    is_filed = np.array([bool(subsections) and has_subsection(row) for row in rows])
    is_yes = is_filed & np.array([row.subsection in subsections for row in rows])
    is_no = is_filed & ~is_yes & ~is_named
    if np.count_nonzero(words[is_yes]) >= _MOSTLY * is_yes.sum():
        is_yes &= words > 0
    if not subsections or definition.label in WIDER:
        is_yes |= ~is_filed & is_named & (words >= WIDER.get(definition.label, 0))
        is_no |= (
            ~is_filed & (in_text.sum(axis=1).A1 <= 1) & np.array([row.draw % _PLAIN_NO_ONE_IN == 0 for row in rows])
        )
    examples, counterexamples = (tuple(row.text for row in compress(rows, chosen)) for chosen in (is_yes, is_no))
    return replace(definition, examples=examples, counterexamples=counterexamples)
