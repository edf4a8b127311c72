"""Defining subjects, and marking their articles.

A draft lives in its form, with the marks that are not saved yet. So the server keeps nothing between previews.
"""

from dataclasses import replace
from typing import Any

from flask import Blueprint, abort, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from phanloai.definitions.file import Definition, as_phrases, as_queries
from phanloai.definitions.findings import readable
from phanloai.errors import InputError, SettingsError
from phanloai.nightly import subjects
from phanloai.nightly.subject_learning import Draft, Preview, preview, stored_definition
from phanloai.store import browse
from phanloai.store.archive import transaction
from phanloai.store.counts import daily
from phanloai.store.filter import Filter
from phanloai.store.marks import marks_of_article
from phanloai.store.subjects import StoredSubject, all_subjects
from phanloai.topics import checked_name
from phanloai.web.chart import DAYS, Chart, chart
from phanloai.web.context import context, database, known_subjects
from phanloai.web.display import subject
from phanloai.web.language import say
from phanloai.web.news import requested_article, show_conflict
from phanloai.web.resending import once

routes = Blueprint("subjects", __name__)

SHOWN_UNSURE, SHOWN_TAKEN, SHOWN_MARKED = 6, 10, 200
WAIT_SECONDS = 2
"""How long to wait for a change to be applied to the stored articles, before showing it as in progress."""

_VERDICTS = {"yes": True, "no": False, "none": None}


@routes.route("/topics/subject", methods=["GET", "POST"])
def editor() -> ResponseReturnValue:
    """A stored subject's page, or a new one's. With the form's fields, it shows which articles the draft matches."""
    return once(_edit)() if "save" in request.form else _edit()


def _edit() -> ResponseReturnValue:
    stored = _stored() if request.values.get("subject") else None
    name, words, phrases = (stored.name, stored.words, stored.phrases) if stored else ("", (), ())
    written = {"name": name, "words": ", ".join(words), "phrases": "\n".join(phrases)}
    written |= {key: request.values[key] for key in written if key in request.values}
    marks = _new_marks()
    page: dict[str, Any] = {"stored": stored, "written": written, "new_marks": marks, "others": known_subjects()}
    if "name" not in request.values:
        return render_template("subject.html", **page)
    try:
        draft = Draft(_definition(stored, **written), {article: _VERDICTS[one] for article, one in marks.items()})
        if "save" in request.form:
            subjects.save_subjects(database(), [draft])
            return _applied(draft.definition.label)
        return render_template("subject.html", **page, **_shown(preview(database(), [draft])[0]))
    except (InputError, SettingsError) as error:
        return render_template("subject.html", **page, problem=error), 400


@routes.post("/topics/subject/rename")
@once
def rename() -> ResponseReturnValue:
    return _applied(subjects.rename_subject(_stored().label, request.form["new_name"], context().archive).label)


@routes.post("/topics/subject/merge")
@once
def merge() -> ResponseReturnValue:
    return _applied(subjects.merge_subjects(_stored().label, request.form["into"], context().archive).label)


@routes.post("/topics/subject/remove")
@once
def remove() -> ResponseReturnValue:
    subjects.remove_subject(_stored().label, context().archive)
    return _applied(None)


@routes.post("/articles/<int:number>/subjects")
def mark(number: int) -> ResponseReturnValue:
    """`before` is the mark that the page showed. One that was made elsewhere since then stays."""
    requested_article(number)
    label, verdict = _stored().label, _VERDICTS[_verdict(request.form["verdict"])]
    with transaction(database()):
        stored = marks_of_article(database(), number).get(label)
        if "before" in request.form and stored not in (verdict, _VERDICTS[_verdict(request.form["before"])]):
            return show_conflict(number, "article-subjects")
        subjects.mark_article(database(), label, number, verdict)
    return redirect(url_for("news.article", number=number, _anchor="article-subjects"), 303)


@routes.app_template_global()
def stored_subjects() -> list[StoredSubject]:
    return list(all_subjects(database()).values())


@routes.app_template_global()
def subject_chart(label: str) -> Chart:
    return chart(daily(database(), Filter(subject=label), DAYS))


def _stored() -> StoredSubject:
    found = all_subjects(database()).get(request.values["subject"])
    return found or abort(404, say("Không có đề tài này.", "There is no such subject."))


def _verdict(written: str) -> str:
    return written if written in _VERDICTS else abort(400)


def _new_marks() -> dict[int, str]:
    """Each is sent as `12:yes`. The button that was pressed comes last, so it wins."""
    marks = {}
    for written in (*request.values.getlist("marks"), *request.form.getlist("mark")):
        article, _, verdict = written.partition(":")
        marks[int(article) if article.isdecimal() and len(article) < 19 else abort(400)] = _verdict(verdict)
    return marks


def _definition(stored: StoredSubject | None, name: str, words: str, phrases: str) -> Definition:
    """A new subject with the name of one of the model's replaces that."""
    name = checked_name(name)
    namesake = all_subjects(database()).get(known_subjects().find(name) or "")
    if namesake and namesake != stored and (stored or namesake.is_own):
        raise InputError(
            f"There is already a subject “{subject(namesake.label)}”. Edit that, or choose another name.",
            vietnamese=f"Đã có đề tài “{namesake.name}”. Hãy sửa đề tài đó, hoặc chọn tên khác.",
        )
    known = stored or namesake
    before = stored_definition(database(), known) if known else Definition(known_subjects().unused_label(name), name)
    definition = replace(
        before, name=name, words=_edited(before.words, words), phrases=as_queries(phrases, "The phrases")
    )
    if not (definition.is_learnt or definition.phrases):
        raise InputError(
            "Give at least one word or phrase.", vietnamese="Hãy nhập ít nhất một từ gợi ý hoặc một tên riêng."
        )
    return definition


def _edited(before: tuple[str, ...], written: str) -> tuple[str, ...]:
    """A word from a file may hold a comma, so a list that was left alone is not read again."""
    return before if written == ", ".join(before) else as_phrases(written, "The words")


def _shown(found: Preview) -> dict[str, Any]:
    """The matching articles are sampled evenly: the most certain alone would make the draft look too good."""
    taken, unsure = found.taken, found.least_certain(SHOWN_UNSURE)
    rest = [article for article in taken if article not in found.marks and article not in unsure]
    latest = len(found.latest.intersection(taken))
    return {
        "preview": found,
        "latest_taken": latest,
        "older_taken": len(taken) - latest,
        "learnt_words": readable([term for term, weight in found.subject.weights.items() if weight > 0]),
        "unsure": browse.numbered(database(), unsure),
        "taken": browse.numbered(database(), rest[:: max(1, -(-len(rest) // SHOWN_TAKEN))]),
        "marked": browse.numbered(database(), list(reversed(found.marks))[:SHOWN_MARKED]),
    }


def _applied(label: str | None) -> ResponseReturnValue:
    context().apply_subjects().join(WAIT_SECONDS)
    return redirect(url_for("overview.topics", _anchor=f"subject-{label}" if label else "subjects"), 303)
