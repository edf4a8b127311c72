"""A web page as an article: its title, lead and body, or the reason why it is no article."""

import html
import re
from dataclasses import dataclass

from phanloai.errors import InputError
from phanloai.json_text import parse_json
from phanloai.limits import ARTICLE_BYTES, MEGABYTE
from phanloai.sources.decoding import declared_charset, decode
from phanloai.sources.html_blocks import Element, escape_false_tags, parse, read_blocks
from phanloai.sources.html_body import find_body
from phanloai.sources.html_clutter import may_be_body, without_clutter
from phanloai.sources.html_heading import find_headline, find_lead, is_first_paragraph
from phanloai.sources.html_kind import Kind, error_kind, is_known, is_section
from phanloai.sources.html_titles import is_same_title, share_of_words, without_site_name
from phanloai.strings import tidy

__all__ = ["Kind", "Page", "read_fragment", "read_page", "read_summary", "share_of_words", "unescape"]

_ENTITY = re.compile(r"&(?:amp;){0,3}(#?\w{1,30};)", re.ASCII)
_ARTICLE_TYPE = re.compile(r'"@type"\s*:\s*\[?\s*"\w{0,30}(?:Article|BlogPosting)"')
_ARTICLE_BODY = re.compile(r'"articleBody"\s*:\s*("(?:[^"\\]++|\\.)*+")')
_BYLINE = re.compile(r"^(?:\([^()]{2,25}\) ?[-–—]|[\w.]{2,20}\.(?i:vn|com|net) ?[-–—]|[A-ZĐ]{2,5}O [-–—]|TP [-–—]) ?")
_TAG = re.compile(r"<[a-z/!][^<>]*>|<(?:a|img) ", re.IGNORECASE)
_LINE_TAG = re.compile(r"<(?:p|br|div|li|td|h[1-6])\b", re.IGNORECASE)
_FEED_CREDIT = re.compile(
    r"(?:The post|Bài viết) .{1,500} (?:appeared first on|first appeared on|(?:đã )?xuất hiện (?:lần )?đầu tiên) "
)
_READ_ON = re.compile(r" ?(?:\[(?:…|\.\.\.)\]|(?:…|\.\.\.) ?(?i:đọc tiếp|đọc thêm|xem thêm|read more)\W{0,3})$")


@dataclass(frozen=True, slots=True)
class Page:
    """A page's text, in NFC. `body` has a paragraph a line; it is empty for a video and for all but articles.

    `declared` tells whether the page's own markup calls it a dated article, and `known` whether it has the title
    that it was expected to have.
    """

    title: str
    lead: str
    body: str
    kind: Kind = Kind.ARTICLE
    declared: bool = False
    known: bool = False


def read_page(data: bytes, charset: str | None = None, known_title: str = "") -> Page:
    """Read a page. Raises InputError where it is unreadable.

    `charset` is the one that its server named. A page with the `known_title`, as from a feed, is no section page.
    """
    if len(data) > ARTICLE_BYTES:
        raise InputError(
            f"The page is larger than {ARTICLE_BYTES // MEGABYTE} MB. Save the article alone.",
            vietnamese=f"Trang web lớn hơn {ARTICLE_BYTES // MEGABYTE} MB. Hãy lưu riêng bài cần đọc.",
        )
    root = parse(decode(data, charset, declared_charset(data)))
    meta = _read_meta(root)
    blocks = read_blocks(root)
    window_title = tidy(root.findtext(".//title") or "")
    stated_title = meta.get("og:title") or window_title
    description = strip_byline(meta.get("og:description") or meta.get("description", ""))
    headline = find_headline(blocks, stated_title, known_title, description)
    title = without_site_name(stated_title) if headline is None else blocks[headline].text
    opening = find_lead(blocks, headline, description)
    position = None if opening is None or is_first_paragraph(blocks, opening, description) else opening
    lead = description if position is None else strip_byline(blocks[position].text)
    repeats = (title,) if position is None else (title, lead)
    chosen = [index for index in find_body(blocks, headline, position) if blocks[index].text not in repeats]
    structured = _structured_article(root)
    body = "\n".join(blocks[index].text for index in chosen) or _structured_body(structured, lead)
    declared = bool(structured) or "article:published_time" in meta
    known = is_same_title(stated_title, known_title) or is_known(blocks, headline, lead, known_title)
    kind = error_kind([title, window_title], blocks, body, declared, known_title, known)
    if not (declared or lead or blocks) and root.find(".//script") is not None:
        kind = kind or Kind.CHALLENGE
    if not (declared or known or kind) and is_section(blocks, headline, opening, chosen):
        kind = Kind.SECTION
    return Page(title, lead, "" if kind else body, kind or Kind.ARTICLE, declared, known)


def read_fragment(markup: str) -> str:
    """The body in markup that is all article, such as a feed's full text. Raises InputError past the HTML limits."""
    lines = markup if _LINE_TAG.search(markup) else markup.replace("\n", "<br>")
    blocks = read_blocks(parse(lines.replace("</br>", "<br>")))
    frame = {None, *(set(blocks[0].ancestors()) & set(blocks[-1].ancestors()) if blocks else ())}
    text = [index for index in may_be_body(blocks) if blocks[index].boilerplate in frame]
    kept = (blocks[index] for index in without_clutter(blocks, text))
    return "\n".join(block.text for block in kept if not (block.is_caption or _FEED_CREDIT.match(block.text)))


def read_summary(markup: str) -> str:
    """The text of a feed's summary, without its pictures, its lists of other headlines and the outlet's byline."""
    if _TAG.search(escape_false_tags(markup)):
        blocks = read_blocks(parse(markup.replace("</br>", "<br>")))
        markup = " ".join(block.text for block in blocks if not (block.is_link or _FEED_CREDIT.match(block.text)))
    return _READ_ON.sub("…", strip_byline(unescape(markup)))


def unescape(text: str) -> str:
    """Tidy text without entities, which outlets escape several times over. `R&D` stays."""
    return tidy(_ENTITY.sub(lambda entity: html.unescape(f"&{entity[1]}"), text))


def strip_byline(lead: str) -> str:
    """A lead without the outlet's name before it, as in "(Dân trí) - " or "VTV.vn - "."""
    return _BYLINE.sub("", lead)


def _read_meta(root: Element) -> dict[str, str]:
    wanted = ("og:title", "og:description", "description", "article:published_time", "pubdate", "datepublished")
    return {
        name: unescape(element.get("content"))
        for element in reversed(list(root.iter("meta")))
        for attribute in ("property", "name", "itemprop")
        if (name := element.get(attribute, "").lower()) in wanted and element.get("content")
    }


def _structured_article(root: Element) -> str:
    """The JSON-LD that describes an article. `og:type` is no sign: section and "not found" pages claim it too."""
    scripts = (script.text or "" for script in root.iter("script") if "ld+json" in script.get("type", ""))
    return next((script for script in scripts if _ARTICLE_TYPE.search(script) and '"ItemList"' not in script), "")


def _structured_body(structured: str, lead: str) -> str:
    """The text of a page that a script draws. Only that one string is parsed, as outlets' JSON is often broken."""
    found = _ARTICLE_BODY.search(structured)
    try:
        markup = parse_json(found[1]) if found else ""
    except ValueError:
        return ""
    return "\n".join(block.text for block in read_blocks(parse(markup.replace("\n", "<br>"))) if block.text != lead)
