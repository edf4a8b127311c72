"""HTML as a reader sees it: a list of lines of text, each with what is known of its place in the page."""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import islice
from typing import Any, NamedTuple, TypeAlias

from lxml import etree

from phanloai.errors import InputError
from phanloai.limits import PAGE_DEPTH, PAGE_TAGS, TAG_ATTRIBUTES
from phanloai.strings import tidy

Element: TypeAlias = Any

PROSE_CHARACTERS = 40
HEADLINE_CHARACTERS = 20
HEADING_TAGS = frozenset({"h1", "h2", "h3", "h4", "h5", "h6"})
PARAGRAPH_TAGS = HEADING_TAGS | {"p", "li", "ul", "ol", "blockquote", "pre"}

_UNSEEN = frozenset(
    {"title", "script", "style", "noscript", "template", "svg", "iframe", "object", "video", "audio"}
    | {"button", "select", "textarea", "canvas", "meta", "link"}
)
_INLINE = frozenset(
    {"a", "abbr", "b", "bdi", "big", "cite", "code", "del", "em", "font", "i", "img", "ins", "kbd", "mark", "nobr"}
    | {"q", "s", "small", "span", "strong", "sub", "sup", "time", "u", "wbr"}
    | {"acronym", "data", "dfn", "samp", "strike", "tt", "var"}
)
_BOILERPLATE_TAGS = frozenset({"nav", "aside", "footer", "dialog"})
_NAMING_ATTRIBUTES = frozenset({"class", "id", "type", "role"})
_NAME_CHARACTERS = 300
_LINKED_SHARE = 0.7
_FOREIGN = r"comment(?!ary)|binh-?luan|disqus|(?<![a-z])cmt|footer|cookie"
_FOREIGN_NAMES = re.compile(
    rf"(?<!\S)(?:(?:box|block|list|main|page|post|reader|site|user|wp-block)[-_]*)?(?:{_FOREIGN})(?!s?[-_]?count)"
)
_BOILERPLATE_NAMES = re.compile(
    rf"{_FOREIGN}|relate|lien-?quan|recommend|suggest|copyright|sidebar|breadcrumb"
    r"|popup(?!-(?:image|img|photo|gallery))|modal|newsletter|subscri(?!ber)|banner|sponsor"
    r"|video-?js|jwplayer|control-?(?:bar|panel)"
    r"|(?<![a-z])(?:tags?|menu|nav|login|author|rating|controls|promo)(?![a-z])"
)
_AMBIGUOUS_NAMES = re.compile(r"read-?more|advert|(?<![a-z])ads?(?![a-z])")  # also of text that is folded or has ads
_QUOTATION_NAMES = re.compile(r"(?:quote|embed)[-_]*social|quote[-_]*comment|social[-_]*(?:embed|post|quote)(?![a-z])")
_SHARING_NAMES = re.compile(r"social|sharing|(?<![a-z])share(?![a-z])")
_ANY_NAMES = re.compile("|".join(names.pattern for names in (_BOILERPLATE_NAMES, _AMBIGUOUS_NAMES, _SHARING_NAMES)))
_CAPTION_NAMES = re.compile(r"caption|chu-?thich", re.IGNORECASE)
_POST = re.compile(r"(?<!\S)(?:hentry|post|type-post)(?!\S)")
_FILING = re.compile(r"(?<!\S)(?:tag|category|author)-\S+")
_STATE = re.compile(r"(?<!\S)(?:(?:has|with|no)-\S+|comments-(?:open|closed))")
_END_OF_PAGE = re.compile(rb"</(?:body|html)\s*>", re.IGNORECASE)
_FALSE_TAG = re.compile(
    r"""<(?= [a-zA-Z] [a-zA-Z0-9]*+ (?: [,;)+*] | [\ -!#-&(-;?-~]*+ [^\W\0-\x7f] ) )  # no attribute is accented
      | <(?<=\w<)(?= [a-z]\b (?: \ (?!hidden)[a-z0-9\ ]++>\w | [a-z0-9\ .]*+< ) )  # "a<b and c>d", "a<b.</p>"
    """,
    re.VERBOSE,
)
_HIDING = {
    "style": re.compile(r"display\s*:\s*none|visibility\s*:\s*hidden", re.IGNORECASE),
    "class": re.compile(  # "hidden md:inline" and "d-none d-md-inline" show on a wide screen
        r"sr-only|screen-reader|visually-?hidden|^(?!.*(?::|d-(?:sm|md|lg|x)))(?:.* )?(?:hidden|d-none)(?!\S)"
    ),
}
_WITHOUT_CROWDED_TAGS = re.compile(
    rb"""(?: [^<]++ | <!--.*?(?:-->|\Z) | <(?![a-z])
        | (?: <script(?:[^<]++|<(?!/script))*+ | <style(?:[^<]++|<(?!/style))*+ )
        | <[^\s/>]++ [\s/]*+
          (?: [^\s/>][^\s/>=]*+ (?:\s*+=\s*+(?:"[^"]*+"?+|'[^']*+'?+|[^\s>]*+))?+ [\s/]*+ ){0,%d}+ (?:>|\Z)
    )*+"""
    % TAG_ATTRIBUTES,
    re.VERBOSE | re.DOTALL | re.IGNORECASE,
)


class Block(NamedTuple):
    """A paragraph, heading, cell or line.

    `path` is the chain of enclosing elements, as nested pairs: (innermost, (its parent, (…, None))). `linked` counts
    the characters inside links, and `link` is the one that the block opens with. `boilerplate` is the innermost
    enclosing menu, footer, comment box or the like.
    """

    text: str
    linked: int
    link: Element | None
    path: Any
    boilerplate: Element | None
    is_link: bool
    is_prose: bool

    @property
    def element(self) -> Element:
        return self.path[0]

    @property
    def is_sentence(self) -> bool:
        return self.is_prose and self.text.endswith((".", "!", "?", "…", '"', "”"))

    @property
    def is_bullet(self) -> bool:
        return self.text.startswith(("•", "- ", "– ")) or any(box.tag == "li" for box in self.nearest(2))

    @property
    def is_jump(self) -> bool:
        """Whether it opens with a link to a place in the same page, as in a table of contents."""
        return self.link is not None and len(address := self.link.get("href")) > 1 and address[0] == "#"

    @property
    def is_headline_link(self) -> bool:
        return len(self.text) >= HEADLINE_CHARACTERS and self.is_link and not self.is_jump

    @property
    def is_caption(self) -> bool:
        return any(box.tag == "figcaption" or _CAPTION_NAMES.search(box.get("class", "")) for box in self.nearest(4))

    def ancestors(self) -> Iterator[Element]:
        """The elements around it, from the inside out."""
        path = self.path
        while path:
            element, path = path
            yield element

    def nearest(self, count: int) -> list[Element]:
        return list(islice(self.ancestors(), count))


def escape_false_tags(markup: str) -> str:
    """`markup` with `&lt;` for each `<` that is text, as in "a<b và c>d", which a parser would take for a tag."""
    return _FALSE_TAG.sub("&lt;", markup)


def parse(markup: str) -> Element:
    """The root of a page or fragment, however broken. Raises InputError past the limits on tags and nesting."""
    data = escape_false_tags(markup).encode("utf-8", "replace")
    if data.count(b"<") > 2 * PAGE_TAGS:
        raise InputError(
            f"The page has more than {PAGE_TAGS:,} tags. Save the article alone.",
            vietnamese=f"Trang web có hơn {PAGE_TAGS} thẻ HTML. Hãy lưu riêng bài cần đọc.",
        )
    if not _WITHOUT_CROWDED_TAGS.fullmatch(data):  # libxml2 takes quadratic time over the attributes of one tag
        raise InputError(
            f"The page has a tag with more than {TAG_ATTRIBUTES} attributes. Save the article as text.",
            vietnamese=f"Trang web có một thẻ với hơn {TAG_ATTRIBUTES} thuộc tính. Hãy lưu bài thành tệp .txt.",
        )
    parser = etree.HTMLParser(
        encoding="utf-8", remove_comments=True, remove_pis=True, huge_tree=True, collect_ids=False
    )
    root = etree.fromstring(_END_OF_PAGE.sub(b"", data) or b" ", parser)  # browsers ignore a stray </body>
    return etree.Element("html") if root is None else root


def read_blocks(root: Element) -> list[Block]:
    """The visible text under `root`, in order. The head counts: with no `<body>` tag, libxml2 leaves the page in it."""
    blocks: list[Block] = []
    pieces: list[str] = []
    linked = depth = 0
    links: list[Element] = []
    opening = None
    path: Any = None
    boilerplate: list[Element | None] = [None]
    walk = etree.iterwalk(root, events=("start", "end"))
    for event, element in walk:
        tag, starts = element.tag, event == "start"
        depth += 1 if starts else -1
        if depth > PAGE_DEPTH:
            raise InputError(
                f"The page is nested more than {PAGE_DEPTH:,} deep. Save the article as text.",
                vietnamese=f"Trang web có các thẻ lồng nhau quá {PAGE_DEPTH} cấp. Hãy lưu bài thành tệp .txt.",
            )
        if tag in _INLINE or ":" in tag:  # text pasted from Word has tags such as <st1:place>
            if tag == "a" and element.get("href") is not None:
                links = [*links, element] if starts else links[:-1]
            if starts and _is_hidden(element):
                walk.skip_subtree()
                continue
        elif tag not in _UNSEEN:
            if pieces:
                if line := tidy("".join(pieces)):
                    is_link = linked > _LINKED_SHARE * len(line)
                    is_prose = len(line) >= PROSE_CHARACTERS and not is_link
                    blocks.append(Block(line, linked, opening, path, boilerplate[-1], is_link, is_prose))
                pieces, linked = [], 0
            if not starts:
                path = path[1]
                boilerplate.pop()
            else:
                path = (element, path)
                boilerplate.append(element if _is_boilerplate(element) else boilerplate[-1])
        elif starts:
            walk.skip_subtree()
            continue
        if text := element.text if starts else element.tail:
            if pieces or not text.isspace():
                if not pieces:
                    opening = links[-1] if links else None
                pieces.append(text)
                linked += len(text.strip()) if links else 0
            if not starts and tag == "span" and text[0].isupper() and _is_dateline(element):
                pieces.insert(-1, " ")
    return blocks


def is_foreign(boilerplate: Element) -> bool:
    """Whether this boilerplate is a comment box, a footer or the like, which is never part of the body."""
    return boilerplate.tag in ("footer", "dialog") or bool(
        _FOREIGN_NAMES.search(_names_of(boilerplate, ("class", "id")))
    )


def is_ambiguous(boilerplate: Element) -> bool:
    """Whether this is boilerplate only for being hidden or named after adverts, as a part of the body may be too."""
    names = _names_of(boilerplate, _NAMING_ATTRIBUTES)
    named = _BOILERPLATE_NAMES.search(names) or _SHARING_NAMES.search(names)
    return not named and boilerplate.tag not in _BOILERPLATE_TAGS


def look_alike(element: Element, other: Element) -> bool:
    return element.tag == other.tag and element.get("class") == other.get("class")


def _is_dateline(element: Element) -> bool:
    """Whether this is a label that only its style sets apart from the sentence that it opens."""
    return bool(element.get("class")) and len(element.text or "") > 2


def _is_hidden(element: Element) -> bool:
    for attribute, value in element.items():
        if attribute == "hidden" or (attribute in _HIDING and _HIDING[attribute].search(value)):
            return True
    return False


def _is_boilerplate(element: Element) -> bool:
    if element.tag in _BOILERPLATE_TAGS:
        return True
    for attribute, value in element.items():
        if attribute in _NAMING_ATTRIBUTES:
            boilerplate, sharing = _read_names(value[:_NAME_CHARACTERS])
            if boilerplate or (sharing and not _holds_quotation(element)):
                return True
        elif attribute in ("style", "hidden") and _is_hidden(element):
            return True
    return False


def _holds_quotation(element: Element) -> bool:
    """A quoted post is the article's text, though its box is named like that of the share buttons."""
    return any(inner.tag == "blockquote" for inner in islice(element.iter(), 10))


@lru_cache(maxsize=8192)
def _read_names(value: str) -> tuple[bool, bool]:
    """Whether the names in an attribute are those of boilerplate, and whether those of share buttons."""
    if not _ANY_NAMES.search(value.lower()):  # as most are: one search in place of six
        return False, False
    names = _names(value)
    return bool(_BOILERPLATE_NAMES.search(names) or _AMBIGUOUS_NAMES.search(names)), bool(_SHARING_NAMES.search(names))


def _names_of(element: Element, attributes: Iterable[str]) -> str:
    return _names(" ".join(element.get(attribute, "")[:_NAME_CHARACTERS] for attribute in attributes))


@lru_cache(maxsize=1024)
def _names(classes: str) -> str:
    """The classes that say what an element is: not `has-sidebar`, `quote-comment` or a post's `tag-…`."""
    names = _QUOTATION_NAMES.sub("", _STATE.sub("", classes.lower()))
    return _FILING.sub("", names) if _POST.search(names) else names
