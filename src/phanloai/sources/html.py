"""A web page as an article: its title, lead and body, or the reason why it is no article."""

import codecs
import html
import re
from dataclasses import dataclass
from enum import StrEnum
from itertools import chain

from phanloai.errors import InputError
from phanloai.limits import ARTICLE_BYTES, MEGABYTE
from phanloai.sources.decoding import decode
from phanloai.sources.html_blocks import Block, Element, parse, read_blocks, tidy
from phanloai.sources.html_body import find_body, find_teasers, is_headline_link, is_prose

SHORT_BODY = 600
"""Characters. An error page may say this much; one that says more is judged by its markup alone."""

_CHARSET = re.compile(rb"<meta[^<>]{1,200}?charset\s*=\s*[\"']?([\w-]{1,30})", re.IGNORECASE)
_ENTITY = re.compile(r"&(?:amp;){0,3}(#?\w{1,30};)", re.ASCII)
_ARTICLE_TYPE = re.compile(r'"@type"\s*:\s*\[?\s*"\w{0,30}(?:Article|BlogPosting)"')
_SITE_NAME = re.compile(r" [|–—-] (?:(?! [|–—-] ).){1,40}$")
_BYLINE = re.compile(r"^(?:\([^()]{2,25}\) ?[-–—]|[\w.]{2,20}\.(?i:vn|com|net) ?[-–—]|[A-ZĐ]{2,5}O [-–—]|TP [-–—]) ?")
_LEAD_NAMES = re.compile(r"sapo|chapeau|standfirst|summary|excerpt|description|(?<![a-z])(?:lead|intro)(?![a-z])")
_THING = r"(?:trang|bài viết|bài báo|tin bài|nội dung|đường dẫn|liên kết|địa chỉ|url)"
_NOT_FOUND = re.compile(
    r"^\W*(?:(?:lỗi|error|trang|page)\W+)?(?:404|410)(?:\s*$|\s*[|:.!–—-]|\s+(?:error|page|not|không))"
    r"|\bnot found\b|\bpage (?:does not|doesn't) exist|\bno longer available"
    rf"|không (?:thể )?(?:tìm (?:thấy|được)|tồn tại) {_THING}(?! (?:sức|phục|trại|thiết|bị))"
    rf"|{_THING}\b.{{0,50}}(?:không (?:còn )?(?:tồn tại|khả dụng)|không (?:được )?tìm thấy|bị (?:xóa|xoá|gỡ))"
)
_CHALLENGE = re.compile(
    r"just a moment|attention required|checking your browser|access denied|are you a (?:human|robot)|captcha"
    r"|verify(?:ing)? (?:that )?you are|enable javascript|(?:bật|kích hoạt) javascript|kiểm tra trình duyệt"
    r"|không phải (?:là )?(?:người máy|robot)|truy cập bị từ chối"
)


class Kind(StrEnum):
    """What a page is. Each value reads as the end of "The page is …"."""

    ARTICLE = "an article"
    SECTION = "a section page"
    NOT_FOUND = 'a "not found" page'
    CHALLENGE = "a script challenge"


@dataclass(frozen=True, slots=True)
class Page:
    """A page's text, in NFC. `body` has a paragraph a line; it is empty for a video and for all but articles.

    `declared` tells whether the page's own markup calls it a dated article.
    """

    title: str
    lead: str
    body: str
    kind: Kind = Kind.ARTICLE
    declared: bool = False


def read_page(data: bytes, charset: str | None = None) -> Page:
    """Read a page. `charset` is the one that its server named. Raises InputError where it is unreadable."""
    if len(data) > ARTICLE_BYTES:
        raise InputError(f"The page is larger than {ARTICLE_BYTES // MEGABYTE} MB. Save the article alone.")
    root = parse(_decode(data, charset))
    meta = _read_meta(root)
    blocks = read_blocks(root)
    window_title = tidy(root.findtext(".//title") or "")
    stated_title = meta.get("og:title") or window_title
    headline = _find_headline(blocks, stated_title)
    title = _SITE_NAME.sub("", stated_title) if headline is None else blocks[headline].text
    description = strip_byline(meta.get("og:description") or meta.get("description", ""))
    position = _find_lead(blocks, headline, description)
    lead = description if position is None else strip_byline(blocks[position].text)
    body = "\n".join(block.text for block in find_body(blocks, headline, position) if block.text not in (title, lead))
    declared = _declares_article(root, meta)
    kind = Kind.ARTICLE
    if not (body or lead or blocks) and root.find(".//script") is not None and not declared:
        kind = Kind.CHALLENGE
    elif len(body) < SHORT_BODY or not declared:
        kind = _judge_error([title, window_title], blocks, body, declared) or kind
    if kind is Kind.ARTICLE and not declared and _is_section(None if headline is None else title, blocks, body):
        kind = Kind.SECTION
    return Page(title, lead, body if kind is Kind.ARTICLE else "", kind, declared)


def read_summary(markup: str) -> str:
    """The text of a feed's summary, without its pictures, its lists of other headlines and the outlet's byline."""
    if "<" not in markup:
        return strip_byline(unescape(markup))
    blocks = read_blocks(parse(markup.replace("</br>", "<br>")))
    return strip_byline(unescape(" ".join(block.text for block in blocks if not block.is_link)))


def unescape(text: str) -> str:
    """Tidy text without entities, which outlets escape several times over. `R&D` stays."""
    return tidy(_ENTITY.sub(lambda entity: html.unescape(f"&{entity[1]}"), text))


def strip_byline(lead: str) -> str:
    """A lead without the outlet's name before it, as in "(Dân trí) - " or "VTV.vn - "."""
    return _BYLINE.sub("", lead)


def share_of_words(text: str, other: str) -> float:
    """The share of the distinct words of `text` that `other` has too."""
    words = set(re.findall(r"\w+", text.lower()))
    return len(words.intersection(re.findall(r"\w+", other.lower()))) / (len(words) or 1)


def _decode(data: bytes, charset: str | None) -> str:
    """A page that says that it is UTF-8 is read so, despite a letter cut in half in some teaser."""
    if stated := _CHARSET.search(data, 0, 4096):
        charset = charset or stated[1].decode()
    if (charset or "").lower() in ("utf-8", "utf8") and not data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return data.decode("utf-8-sig", "replace")
    return decode(data)


def _read_meta(root: Element) -> dict[str, str]:
    wanted = ("og:title", "og:description", "description", "article:published_time", "pubdate", "datepublished")
    return {
        name: unescape(element.get("content"))
        for element in reversed(list(root.iter("meta")))
        for attribute in ("property", "name", "itemprop")
        if (name := element.get(attribute, "").lower()) in wanted and element.get("content")
    }


def _declares_article(root: Element, meta: dict[str, str]) -> bool:
    """`og:type` does not count: section pages and "not found" pages claim it too."""
    scripts = (script.text or "" for script in root.iter("script") if "ld+json" in script.get("type", ""))
    return "article:published_time" in meta or any(
        _ARTICLE_TYPE.search(script) and '"ItemList"' not in script for script in scripts
    )


def _find_headline(blocks: list[Block], stated_title: str) -> int | None:
    """An `h1` that resembles the stated title; else any line that does; else the first `h1` that is no logo."""
    stated_title = stated_title[:500]
    headings = [index for index, block in enumerate(blocks) if block.path[0].tag == "h1"]
    for index in headings[:20]:
        text = blocks[index].text
        if share_of_words(text, stated_title) > 0.6 and 3 * len(text) > len(stated_title):
            return index
    for index, block in enumerate(blocks):
        if 2 * len(block.text) > len(stated_title) and stated_title.startswith(block.text) and not block.is_link:
            return index
    lesser = (index for index, block in enumerate(blocks) if _resembles_title(block, stated_title))
    return next(chain((index for index in headings if not blocks[index].is_link), lesser), None)


def _resembles_title(block: Block, stated_title: str) -> bool:
    element = block.path[0]
    styled = element.tag in ("h2", "h3") or "title" in element.get("class", "").lower()
    return styled and not block.is_link and len(block.text) > 20 and share_of_words(block.text, stated_title) > 0.6


def _find_lead(blocks: list[Block], headline: int | None, description: str) -> int | None:
    """Among the first prose under the headline, that which repeats the description or is styled as a lead."""
    start = 0 if headline is None else headline + 1
    following = enumerate(blocks[start : start + 60], start)
    candidates = [(index, block) for index, block in following if len(block.text) > 20 and not block.is_link][:6]
    for index, block in candidates:
        if description and description.rstrip(".… ")[:80] in block.text:
            return index
    teasers = find_teasers(blocks[start : start + 60])
    for index, block in candidates[:4]:
        styled = _LEAD_NAMES.search(block.path[0].get("class", "").lower()) or _is_in_lead_box(block)
        if styled and is_prose(block) and index - start not in teasers:
            return index
    return None


def _is_in_lead_box(block: Block) -> bool:
    box = block.path[0].getparent()
    return box is not None and len(box) == 1 and bool(_LEAD_NAMES.search(box.get("class", "").lower()))


def _judge_error(titles: list[str], blocks: list[Block], body: str, declared: bool) -> Kind | None:
    """Error pages say so in their title, or in the little that they say at all."""
    lines = [title for title in titles if len(body) < SHORT_BODY or len(_SITE_NAME.sub("", title).split()) < 7]
    if len(body) < SHORT_BODY and not declared:
        lines += body.split("\n")[:3]
        lines += [block.text for block in blocks if block.furniture is None and not block.is_link][:4]
    for kind, pattern in ((Kind.NOT_FOUND, _NOT_FOUND), (Kind.CHALLENGE, _CHALLENGE)):
        for line in lines:
            found = pattern.search(line.lower()) if len(line) < 200 else None
            if found and (not declared or not body or 2 * len(found[0]) > len(_SITE_NAME.sub("", line))):
                return kind
    return None


def _is_section(headline: str | None, blocks: list[Block], body: str) -> bool:
    """A section page lists headlines, under a mere name or none, or with next to no prose of its own."""
    listed = [block for block in blocks if is_headline_link(block)]
    if len(listed) < 3:
        return False
    if headline is None or len(headline.split()) <= 4:
        return len(body) < max(SHORT_BODY, sum(len(block.text) for block in listed))
    teasers = [blocks[index] for index in find_teasers(blocks) if blocks[index].furniture is None]
    own = len(body) - sum(len(block.text) for block in teasers[:200] if block.text in body)
    return own < SHORT_BODY / 3 and (len(teasers) >= 3 or sum(block.furniture is None for block in listed) >= 15)
