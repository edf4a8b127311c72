"""Every relative link in the repository's Markdown leads to a file, and every #anchor to a heading."""

import os
import re
from collections import Counter
from pathlib import Path
from urllib.parse import unquote, urlsplit

import pytest

ROOT = Path(__file__).parents[1]
FENCED = re.compile(r"^ *(`{3,}).*?^ *\1", re.MULTILINE | re.DOTALL)
LINK = re.compile(r"""\]\(([^)\s]+)(?: "[^"]*")?\)|^\[[^\]]+\]: +(\S+)|\b(?:src|href)="([^"]+)\"""", re.MULTILINE)


def pages(root):
    """Without those in hidden folders, virtual environments and build output."""
    for folder, folders, files in os.walk(root):
        folders[:] = [
            name
            for name in sorted(folders)
            if name[0] != "." and name not in ("build", "dist") and not Path(folder, name, "pyvenv.cfg").exists()
        ]
        yield from (Path(folder, name) for name in sorted(files) if name.endswith(".md"))


def prose(page):
    return FENCED.sub("", page.read_text("utf-8"))


def anchors(page):
    """As GitHub makes them: in lower case, without punctuation, and numbered if a heading repeats."""
    seen = Counter()
    for heading in re.findall(r"^#{1,6} +(.*?) *$", prose(page), re.MULTILINE):
        anchor = re.sub(r"\]\([^)]*\)|[^\w -]", "", heading.lower()).replace(" ", "-")
        yield f"{anchor}-{seen[anchor]}" if seen[anchor] else anchor
        seen[anchor] += 1


def broken_links(page):
    for match in LINK.finditer(re.sub(r"`[^`\n]*`", "", prose(page))):
        link = urlsplit(match[match.lastindex])
        if link.scheme or link.netloc:
            continue
        target = page.parent / unquote(link.path) if link.path else page
        has_anchor = link.fragment and target.suffix == ".md"
        if not target.exists() or (has_anchor and unquote(link.fragment) not in anchors(target)):
            yield match[match.lastindex]


@pytest.mark.parametrize("page", [page.relative_to(ROOT).as_posix() for page in pages(ROOT)])
def test_every_link_leads_somewhere(page):
    assert list(broken_links(ROOT / page)) == []


def test_broken_links_are_found(tmp_path):
    (tmp_path / "other.md").write_text("# Bắt đầu: `run`\n## Twice\n## Twice\n```sh\n# comment\n```\n", "utf-8")
    good = ["other.md", "other.md#bắt-đầu-run", "other.md#twice-1", "#here", "https://bao.example/a.md#b"]
    bad = ["absent.md", "other.md#comment", "other.md#twice-2", "#twice"]
    links = "".join(f"[`a` link]({link})\n" for link in good + bad)
    (tmp_path / "page.md").write_text(f'# Here\n`[code](no.md)`\n{links}<img src="absent.png">\n', "utf-8")
    assert [page.name for page in pages(tmp_path)] == ["other.md", "page.md"]
    assert list(broken_links(tmp_path / "page.md")) == [*bad, "absent.png"]
