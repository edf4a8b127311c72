"""A web page as an article: its title, lead and body, or the reason why it is no article."""

import html
import re
from bisect import bisect
from collections import Counter
from dataclasses import dataclass
from enum import StrEnum
from itertools import chain

from phanloai.errors import InputError
from phanloai.json_text import parse_json
from phanloai.limits import ARTICLE_BYTES, MEGABYTE
from phanloai.sources.decoding import declared_charset, decode
from phanloai.sources.html_blocks import Block, Element, parse, read_blocks
from phanloai.sources.html_body import find_body, find_teasers, is_headline_link, is_prose
from phanloai.strings import tidy

SHORT_BODY = 600
"""Characters. An error page may say this much; one that says more is known by its markup alone."""

_ENTITY = re.compile(r"&(?:amp;){0,3}(#?\w{1,30};)", re.ASCII)
_ARTICLE_TYPE = re.compile(r'"@type"\s*:\s*\[?\s*"\w{0,30}(?:Article|BlogPosting)"')
_ARTICLE_BODY = re.compile(r'"articleBody"\s*:\s*("(?:[^"\\]++|\\.)*+")')
_SITE_NAME = re.compile(r" [|–—-] (?:(?! [|–—-] ).){1,40}$")
_BYLINE = re.compile(r"^(?:\([^()]{2,25}\) ?[-–—]|[\w.]{2,20}\.(?i:vn|com|net) ?[-–—]|[A-ZĐ]{2,5}O [-–—]|TP [-–—]) ?")
_TAG = re.compile(r"<[a-z/!][^<>]*>|<(?:a|img) ", re.IGNORECASE)
_FEED_CREDIT = re.compile(
    r"(?:The post|Bài viết) .{1,500} (?:appeared first on|first appeared on|(?:đã )?xuất hiện (?:lần )?đầu tiên) "
)
_READ_ON = re.compile(r" ?(?:\[(?:…|\.\.\.)\]|(?:…|\.\.\.) ?(?i:đọc tiếp|đọc thêm|xem thêm|read more)\W{0,3})$")
_LEAD_NAMES = re.compile(r"sapo|chapeau|standfirst|summary|excerpt|description|(?<![a-z])(?:lead|intro)(?![a-z])")
_THING = r"(?:trang|bài viết|bài báo|tin bài|nội dung|đường dẫn|liên kết|địa chỉ|url)"
_NOT_FOUND = re.compile(
    r"^\W*(?:(?:lỗi|error|trang|page)\W+)?(?:404|410)(?:\s*$|\s*[|:.!–—-]|\s+(?:error|page|not|không))"
    r"|\bnot found\b|\bpage (?:does not|doesn't) exist|\bno longer available|\bpage can.?(?:no)?t be found"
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
    root = parse(decode(data, charset, declared_charset(data)))
    meta = _read_meta(root)
    blocks = read_blocks(root)
    window_title = tidy(root.findtext(".//title") or "")
    stated_title = meta.get("og:title") or window_title
    headline = _find_headline(blocks, stated_title)
    title = _SITE_NAME.sub("", stated_title) if headline is None else blocks[headline].text
    description = strip_byline(meta.get("og:description") or meta.get("description", ""))
    position = _find_lead(blocks, headline, description)
    lead = description if position is None else strip_byline(blocks[position].text)
    chosen = [index for index in find_body(blocks, headline, position) if blocks[index].text not in (title, lead)]
    body = "\n".join(blocks[index].text for index in chosen)
    structured = _structured_article(root)
    declared = bool(structured) or "article:published_time" in meta
    if not body:
        body = _structured_body(structured, lead)
    kind = _error_kind([title, window_title], blocks, body, declared)
    if not (declared or lead or blocks) and root.find(".//script") is not None:
        kind = kind or Kind.CHALLENGE
    if not (declared or kind) and _is_section(blocks, headline, position, chosen):
        kind = Kind.SECTION
    return Page(title, lead, "" if kind else body, kind or Kind.ARTICLE, declared)


def read_fragment(markup: str) -> str:
    """The body in markup that is all article, such as a feed's full text. Raises InputError past the HTML limits."""
    blocks = read_blocks(parse(markup if _TAG.search(markup) else markup.replace("\n", "<br>")))
    return "\n".join(
        block.text
        for block in blocks
        if not (block.is_link or block.boilerplate is not None or block.path[0].tag == "figcaption")
    )


def read_summary(markup: str) -> str:
    """The text of a feed's summary, without its pictures, its lists of other headlines and the outlet's byline."""
    if _TAG.search(markup):
        blocks = read_blocks(parse(markup.replace("</br>", "<br>")))
        markup = " ".join(block.text for block in blocks if not (block.is_link or _FEED_CREDIT.match(block.text)))
    return _READ_ON.sub("…", strip_byline(unescape(markup)))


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


def _is_sentence(title: str) -> bool:
    return len(_SITE_NAME.sub("", title).split()) > 6


def _error_kind(titles: list[str], blocks: list[Block], body: str, declared: bool) -> Kind | None:
    """Error pages say so in their title, or in the little that they say at all."""
    lines = [title for title in titles if len(body) < SHORT_BODY or not (declared or _is_sentence(title))]
    if not declared and (len(body) < SHORT_BODY or not _is_sentence(titles[0])):
        lines += body.split("\n")[:3]
        lines += [block.text for block in blocks if block.boilerplate is None and not block.is_link][:4]
    for kind, pattern in ((Kind.NOT_FOUND, _NOT_FOUND), (Kind.CHALLENGE, _CHALLENGE)):
        for line in lines:
            found = pattern.search(line.lower()) if len(line) < 200 else None
            if found and (not declared or not body or 2 * len(found[0]) > len(_SITE_NAME.sub("", line))):
                return kind
    return None


def _is_section(blocks: list[Block], headline: int | None, lead: int | None, body: list[int]) -> bool:
    """A section page lists headlines: all through its text, before any text, or with next to no text beside them."""
    listed = [index for index, block in enumerate(blocks) if is_headline_link(block)]
    stretches: Counter[int] = Counter()
    for index in body:
        stretches[bisect(listed, index)] += len(blocks[index].text)
    if len(stretches) > 5 and max(stretches.values()) < SHORT_BODY:
        return True
    nameless = headline is None or len(blocks[headline].text.split()) <= 4
    below = [index for index in listed if index > (headline or 0)]
    enough = 3 if stretches.total() < SHORT_BODY else 12 if headline is None else 6
    if nameless and sum(not body or index < body[0] for index in below) >= enough:
        return True
    brief = not nameless and lead is not None and body and below and lead < body[0] <= body[-1] < below[0]
    if brief or stretches.total() >= SHORT_BODY / 3:
        return False
    teasers = sum(blocks[index].boilerplate is None for index in find_teasers(blocks))
    return teasers >= 5 or sum(blocks[index].boilerplate is None for index in below) >= 15
