"""Every message that a page can show is in that page's language, and names no option of the command."""

import ast
import builtins
import io
import re
import zipfile
from functools import cache
from pathlib import Path

import jinja2
import pytest
from lxml import html

import phanloai
from benchmarks.outlet import Outlet, status, write_feed_list
from phanloai.crawl.failure import MISSING_VARIABLE
from phanloai.crawl.page import _NOT_ARTICLES
from phanloai.crawl.sitemap_walk import NO_SITEMAP
from phanloai.nightly.run import crawl
from phanloai.store.queue import NO_BODY
from phanloai.web.failures import in_vietnamese

SOURCE = Path(phanloai.__file__).parent
NOT_ON_PAGES = {
    "crawl/config.py": "*",
    "definitions/file.py": "read_definitions labelled_among _read_all _definition _name _texts _read_examples",
    "evaluation/metrics.py": "*",
    "model/examples.py": "read_examples",
    "nightly/retraining.py": "restore",
    "nightly/subjects.py": "add_subjects",
    "output/formats.py": "format_of",
    "output/kept_columns.py": "*",
    "settings.py": "*",
    "sources/decoding.py": "read_text",
    "sources/files.py": "_entries",
    "sources/json_records.py": "read_values",
    "sources/reader.py": "existing read_path",
    "sources/toml.py": "*",
    "table/evaluation.py": "cross_validate",
    "table/writing.py": "save_predictions",
    "text/words.py": "_lexicon",
    "web/api.py": "*",
    "web/guard.py": "__init__",
    "web/server.py": "*",
}
"""The functions, in modules that pages use, whose errors only a command, the library or the API can meet."""

ACCENTED = re.compile("[à-ỹ]")
ENGLISH = re.compile(r"(?<!\S)(is|are|has|not|or|and|of|with|cannot)(?!\S)", re.IGNORECASE)
OPTION = re.compile(r"(?<!\w)--[a-z]")
WITHOUT_CONTROL = re.compile(r"phanloai \w+ --|(server with|tùy chọn|tệp của|uses its) --model|--allow-host|--feeds")
UNTRANSLATED = "Phân loại API openapi.json CSV phanloai run classify status RSS"


@cache
def modules_of_pages():
    """By path, the syntax tree of each module that the web package imports, however indirectly."""
    found, waiting = {}, [f"web/{path.name}" for path in SOURCE.glob("web/*.py")]
    while waiting:
        if (path := waiting.pop()) in found or not (SOURCE / path).is_file():
            continue
        found[path] = ast.parse((SOURCE / path).read_text("utf-8"))
        for node in ast.walk(found[path]):
            if isinstance(node, ast.ImportFrom) and f"{node.module}.".startswith("phanloai."):
                stem = node.module.replace(".", "/")
                names = (stem, f"{stem}/__init__", *(f"{stem}/{one.name}" for one in node.names))
                waiting += [f"{name.removeprefix('phanloai/')}.py" for name in names]
    return found


def constants(tree):
    """A module's plain strings by name. An error that is given one has no Vietnamese unless it is given that too."""
    assigned = (node for node in tree.body if isinstance(node, ast.Assign))
    return {getattr(node.targets[0], "id", ""): node.value for node in assigned if written(node.value)}


def calls(node, skipped=()):
    """Each call's function name and node, but for those in the `skipped` functions."""
    if isinstance(node, ast.Call):
        yield getattr(node.func, "id", None) or getattr(node.func, "attr", ""), node
    if not (isinstance(node, ast.FunctionDef) and node.name in skipped):
        for child in ast.iter_child_nodes(node):
            yield from calls(child, skipped)


def written(node):
    """The words that an expression spells out, without the values that it puts among them."""
    if isinstance(node, ast.Constant):
        return node.value if isinstance(node.value, str) else ""
    if isinstance(node, ast.JoinedStr | ast.BinOp | ast.IfExp):
        return " ".join(map(written, ast.iter_child_nodes(node))).strip()
    return ""


def wordings(name, call):
    """The English and the Vietnamese that a page would show, as expressions; None for a call that words nothing."""
    named, given = {one.arg: one.value for one in call.keywords}, [*call.args, None, None]
    if name == "say":
        return given[1], given[0]
    if name in ("Message", "TableError"):
        return named.get("on_page", given[0]), given[1]
    if name.endswith("Error") and name not in vars(builtins):
        return named.get("on_page", given[0]), named.get("vietnamese")
    if name == "abort":
        return given[1], None
    return (named["error"], None) if name == "Article" and "error" in named else None


def names_an_option(text):
    return OPTION.search(text) and not WITHOUT_CONTROL.search(text)


def faults_of_source():
    for path, tree in sorted(modules_of_pages().items()):
        skipped = NOT_ON_PAGES.get(path, "").split()
        for name, call in calls(tree, skipped) if skipped != ["*"] else ():
            english, vietnamese = wordings(name, call) or (None, None)
            english = constants(tree).get(english.id) if isinstance(english, ast.Name) else english
            is_plain = written(english) or (isinstance(english, ast.Call) and getattr(english.func, "id", "") == "str")
            if is_plain and vietnamese is None:
                yield f"{path}:{call.lineno} has no Vietnamese"
            elif ENGLISH.search(written(vietnamese)):
                yield f"{path}:{call.lineno} has English for its Vietnamese"
            elif names_an_option(f"{written(english)} {written(vietnamese)}"):
                yield f"{path}:{call.lineno} names an option; give on_page"


def test_every_message_in_the_source_has_its_vietnamese():
    """One that no page can show belongs in NOT_ON_PAGES."""
    assert {"sources/documents.py", "table/reading.py", "nightly/retraining.py"} <= set(modules_of_pages())
    assert list(faults_of_source()) == []


@pytest.mark.parametrize("path", sorted(SOURCE.glob("web/templates/*.html")), ids=lambda path: path.stem)
def test_a_template_has_words_only_in_both_languages(path):
    tree = jinja2.Environment().parse(re.sub(r"{% block layout %}\w+", "{% block layout %}", path.read_text("utf-8")))
    markup = " ".join(node.data for node in tree.find_all(jinja2.nodes.TemplateData))
    text = re.sub(r"(?s)<(pre|code|kbd)\b.*?</\1>|<[^>]*>", " ", markup)
    assert set(re.findall(r"(?<![.\w])[^\W\d][\w.]+", text)) <= set(UNTRANSLATED.split())
    for call in tree.find_all(jinja2.nodes.Call):
        if getattr(call.node, "name", "") == "say":
            vietnamese, english = (str(getattr(one, "value", "")) for one in call.args)
            assert not ENGLISH.search(vietnamese) and not names_an_option(f"{vietnamese} {english}")
            assert vietnamese.count("{}") == english.count("{}")


def test_every_cause_of_a_failure_has_its_vietnamese():
    causes = {MISSING_VARIABLE, NO_BODY, NO_SITEMAP, "timed out", "postponed", *_NOT_ARTICLES.values()}
    for path in (*SOURCE.glob("crawl/*.py"), *SOURCE.glob("nightly/*.py")):
        if path.stem not in ("discovery", "feed_check"):  # `phanloai feeds` stores nothing
            tree = ast.parse(path.read_text("utf-8"))
            causes |= {
                written(call.args[0]).replace("HTTP", "HTTP 503") for name, call in calls(tree) if name == "Failure"
            }
    assert len(causes) > 20
    assert [cause for cause in causes if cause and not in_vietnamese(cause)] == []


def shown(response, path="//*[@role='alert' and not(@hidden)] | //*[@id='message']"):
    return " ".join(" ".join(node.text_content().split()) for node in html.fromstring(response.text).xpath(path))


def assert_translated(vietnamese, english):
    assert ACCENTED.search(vietnamese) and not ENGLISH.search(vietnamese), vietnamese
    assert english and not ACCENTED.search(re.sub("“.*?”|'.*?'|as in:.*", "", english)), english
    assert not names_an_option(f"{vietnamese} {english}")


def zipped(name):
    with zipfile.ZipFile(data := io.BytesIO(), "w") as archive:
        archive.writestr(name, "<a/>")
    return data.getvalue()


BAD_FILES = {
    "scan.pdf": b"%PDF-1.7\n\x00\x01\x02\xff\xfe",
    "photo.png": b"\x89PNG\r\n\x1a\n" + bytes(range(32)) * 20,
    "old.xls": b"\xd0\xcf\x11\xe0" + bytes(600),
    "letter.docx": zipped("word/document.xml"),
    "slides.xlsx": zipped("ppt/presentation.xml"),
    "ansi.csv": b"text,x\nGi\xe1 v\xe0ng th? tr??ng trong n??c t?ng m?nh,1\n",
    "quote.csv": b'text,x\n"gia vang,1\n',
    "wide.csv": b"text,x\ngia,vang,tang,1\n",
    "columns.csv": b"a,a\ngia vang,1\n",
    "cut.jsonl": b'{"text": "gia',
    "cut.jsonl.gz": b"\x1f\x8b\x08\x00" + bytes(9),
    "note.rtf": b"{\\rtf1\\ansi gia vang}",
    "gone.html": b"<html><head><title>404 Not Found</title></head><body><h1>404 Not Found</h1></body></html>",
}


@pytest.mark.parametrize("name", BAD_FILES)
def test_a_bad_file_is_explained_in_the_pages_language(client, name):
    def upload(path, field, language):
        form = {field: (io.BytesIO(BAD_FILES[name]), name)}
        client.set_cookie("phanloai-language", language)
        return client.post(path, data=form, follow_redirects=True)

    assert_translated(*(shown(upload("/try", "files", language), "//*[@id='result']//p") for language in ("vi", "en")))
    if name.rpartition(".")[2] not in ("jsonl", "rtf", "html"):  # these pass for a table of one column
        refusals = [shown(upload("/table", "file", language)) for language in ("vi", "en")]
        assert_translated(*refusals)
        assert name != "scan.pdf" or all("PDF" in one and "UTF-8" not in one for one in refusals)


@pytest.mark.parametrize(
    ("path", "form"),
    [
        ("/topics", {}),
        ("/feeds", {}),
        ("/topics/merge", {"topic": "xe", "into": "xe"}),
        ("/topics/restore", {"topic": "xe"}),
        ("/topics/rename", {"topic": "xe", "name": "Du lịch"}),
        ("/topics/subject", {"name": "Vàng miếng", "phrases": "-vàng"}),
        ("/topics/subject/merge?subject=vang", {"into": "vang"}),
        ("/articles/1/remove", {}),
    ],
)
def test_a_refused_form_is_explained_in_the_pages_language(client, path, form):
    answers = [client.post(f"{path}{'&' if '?' in path else '?'}lang={one}", data=form) for one in ("vi", "en")]
    assert_translated(*map(shown, answers))


def test_a_damaged_model_and_a_failed_job_are_explained_in_the_pages_language(client, archive, tmp_path):
    context = client.application.extensions["phanloai"]
    context.model_file = tmp_path / "model"
    context.model_file.write_text("no model")
    client.post("/topics/retrain")
    context.jobs.latest["retrain"].join()
    for path in ("/try", "/topics/jobs"):
        assert_translated(*(shown(client.get(f"{path}?lang={language}")) for language in ("vi", "en")))


def test_stored_failures_are_shown_in_the_pages_language(client, archive, database, tmp_path):
    with Outlet() as outlet:
        outlet.routes |= {"/page.rss": "<html><p>Trang chủ</p></html>", "/banned.rss": status(403)}
        feeds = [f"{outlet.url}/{name}.rss" for name in ("page", "banned")]
        crawl(write_feed_list(tmp_path / "feeds.toml", feeds), archive)
    released = "gone (another page stands in its place)"
    database.execute("UPDATE articles SET source = 'feed', note = ? WHERE id = 1", (released,))
    failures = shown(client.get("/feeds?lang=vi"), "//p[@class='bad'] | //td[last()]")
    assert failures.count("không phải nguồn RSS") == failures.count("từ chối truy cập, mã HTTP 403") == 2
    assert "Not a feed (neither RSS nor Atom)" in client.get("/feeds?lang=en").text
    assert "(một trang khác đã thay chỗ)" in client.get("/articles/1?lang=vi").text


def test_bundled_subjects_have_their_english_names(client):
    text = "Ngân hàng Nhà nước hạ lãi suất, các ngân hàng thương mại giảm lãi suất cho vay và tiền gửi."
    files = {"files": [(io.BytesIO(text.encode()), name) for name in ("a.txt", "b.txt")]}
    for form in ({"text": text}, files):
        assert "Banking" in shown(client.post("/try?lang=en", data=form), "//*[@id='result']")
    assert shown(client.get("/topics/subject?subject=ngan-hang&lang=en"), "//h1") == "Banking"


def test_a_page_does_not_keep_the_language_of_its_first_reader(client):
    for language, answer in (("vi", "Chưa phân loại"), ("en", "No topic")):
        assert shown(client.post(f"/try?lang={language}", data={"text": "2026"}), "//*[@class='answer']") == answer


def test_the_api_is_described_in_vietnamese(client):
    lines = [node.text_content() for node in html.fromstring(client.get("/api").text).xpath("//section/p")]
    assert len(lines) > 10 and all(map(ACCENTED.search, lines))
