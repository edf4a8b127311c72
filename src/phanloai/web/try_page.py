"""Trying a pasted text, or dropped files."""

from collections.abc import Generator
from contextlib import closing
from dataclasses import replace
from pathlib import Path

from flask import Blueprint, abort, render_template, request
from werkzeug.datastructures import FileStorage

from phanloai.drafts import temporary_folder
from phanloai.file_names import safe_name
from phanloai.limits import TRY_ARTICLES, TRY_CHARACTERS
from phanloai.model.stages import stages
from phanloai.nightly.subject_scoring import with_users_subjects
from phanloai.sources.article import Article
from phanloai.sources.reader import read_articles
from phanloai.web.context import database, known_topics, model
from phanloai.web.language import number, say

routes = Blueprint("try", __name__)

SHOWN_WORDS = 2000


@routes.route("/try", methods=["GET", "POST"])
def index() -> str:
    files = [file for file in request.files.getlist("files") if file.filename]
    articles, is_cut = _read(files)
    chosen = with_users_subjects(model(), database())
    if files and (is_cut or len(articles) != 1 or articles[0].error):
        results = list(chosen.classify_articles(articles))
        return render_template("try.html", text="", results=results, is_cut=is_cut, subject_names=chosen.subjects)
    text = articles[0].full_text if files else request.form.get("text", "").replace("\r\n", "\n")
    if len(text) > TRY_CHARACTERS:
        most = number(TRY_CHARACTERS)
        abort(
            413,
            say(
                f"Văn bản dài quá {most} ký tự. Hãy rút ngắn, hoặc dùng lệnh phanloai classify.",
                f"The text has over {most} characters. Shorten it, or use the command phanloai classify.",
            ),
        )
    if request.method != "POST":
        return render_template("try.html", text="")
    reading = stages(chosen, text, SHOWN_WORDS)
    return render_template(
        "try.html",
        text=text,
        resent=[("text", text)],
        reading=reading,
        keep=chosen.settings.keep,
        counts_symbols=chosen.settings.kind == "short" and chosen.settings.keep != "nouns",
        choices=known_topics(),
        subject_names=chosen.subjects,
    )


def _read(files: list[FileStorage]) -> tuple[list[Article], bool]:
    """As many articles as a page holds, and whether there were more."""
    articles: list[Article] = []
    room = TRY_CHARACTERS
    with closing(_articles_in(files)) as found:
        for article in found:
            room -= len(article.full_text)
            if room < 0 or len(articles) == TRY_ARTICLES:
                return articles, True
            articles.append(article)
    return articles, False


def _articles_in(files: list[FileStorage]) -> Generator[Article, None, None]:
    """Through a temporary file, so that each is read just as `classify` reads it."""
    for file in files:
        name = Path(str(file.filename))
        with temporary_folder() as folder:
            path = Path(folder, safe_name("file" + "".join(name.suffixes[-2:])))
            file.save(path)
            for article in read_articles([path]):
                yield replace(article, id=str(article.id).replace(str(path), name.name))
