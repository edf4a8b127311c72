import io
import unicodedata

import pytest

from phanloai.sources.reader import read_articles

TONES = "\u0300\u0301\u0303\u0309\u0323"


def _encode(text, encoding):
    if encoding != "cp1258":
        return ("\ufeff" + text if encoding == "utf-16-be" else text).encode(encoding)
    letters = []
    for letter in text:  # Windows-1258 writes the tone as a mark of its own
        parts = unicodedata.normalize("NFD", letter)
        base = unicodedata.normalize("NFC", "".join(part for part in parts if part not in TONES))
        letters.append(base + "".join(part for part in parts if part in TONES))
    return "".join(letters).encode("cp1258")


@pytest.fixture(scope="session", params=["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "cp1258"])
def encode(request):
    """Text to bytes, in each encoding that is read."""
    return lambda text: _encode(text, request.param)


@pytest.fixture(scope="session")
def read(tmp_path_factory):
    """The articles in a file of the given name and contents."""
    folder = tmp_path_factory.mktemp("read")

    def read(name, contents, *options):
        (folder / name).write_bytes(contents.encode() if isinstance(contents, str) else contents)
        articles = list(read_articles([folder / name], *options))
        for article in articles:
            if isinstance(article.id, str):
                article.id = article.id.replace(str(folder / name), name)
        return articles

    return read


@pytest.fixture
def piped(monkeypatch):
    """The articles in the given standard input."""

    def piped(data):
        monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(data)))
        return list(read_articles(["-"]))

    return piped


@pytest.fixture(scope="session")
def picture():
    """A picture's bytes in the given format."""
    from PIL import Image

    def picture(kind, size=64):
        file = io.BytesIO()
        Image.radial_gradient("L").resize((size, size)).save(file, kind)
        return file.getvalue()

    return picture
