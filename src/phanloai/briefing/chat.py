"""The briefing as one short message, of whole lines, for a chat."""

import html
import re
from collections.abc import Callable, Iterator
from typing import Literal, NamedTuple
from urllib.parse import quote

from phanloai.briefing import wording
from phanloai.briefing.content import Briefing, Story
from phanloai.output.language import Wording
from phanloai.strings import shorten, tidy

Markup = Literal["html", "markdown", "text"]

_HEADLINE_CHARACTERS = 140
_LONGEST_LINK = 400
_MAIN_STORIES, _MENTIONS, _RISING = 10, 2, 5
_SAFE_IN_LINK = "%/:=&?+!$,;#"
_MENTION = re.compile("@")
_MARKUP = re.compile(r"[@*_`~|<>\[\]\\]|&(?=#?\w+;)")
_TO_FULL_WIDTH = 0xFEE0


class _Line(NamedTuple):
    """Lines of a lower `rank` get room first. A `heading` is shown once, above the first line that has it."""

    rank: float
    heading: str
    text: str


def chat_message(briefing: Briefing, markup: Markup, fits: Callable[[str], bool], with_title: bool) -> str:
    """As many lines as `fits` allows, the most important first. If none fits, the title alone."""
    form = _Form(markup)
    title = _Line(0, "", form.bold(wording.title(briefing)))
    lines = [*([title] if with_title else []), *_lines(briefing, form)]
    chosen: set[int] = set()
    for place in sorted(range(len(lines)), key=lambda place: lines[place].rank):
        if fits(form.join([lines[one] for one in sorted({*chosen, place})])):
            chosen.add(place)
    return form.join([lines[place] for place in sorted(chosen)] or [title])


def _lines(briefing: Briefing, form: "_Form") -> Iterator[_Line]:
    words = Wording(briefing.language)
    for warning in briefing.warnings:
        yield _Line(0, "", f"⚠ {form.text(warning, 300)}")
    stories = briefing.main_stories or [topic.stories[0] for topic in briefing.topics if topic.stories]
    for rank, story in enumerate(stories[:_MAIN_STORIES], 1):
        outlets = words.counted(story.outlets, "báo", "outlet", "outlets") if story.outlets > 1 else ""
        yield _Line(rank, words.say("Tin chính", "Main stories"), form.story(story, outlets))
    for number, subject in enumerate(briefing.subjects):
        heading = f"{subject.name} ({words.counted(len(subject.mentions), 'tin', 'story', 'stories')})"
        for place, mention in enumerate(subject.mentions[:_MENTIONS]):  # each subject's first among the main stories
            yield _Line(3.5 + number / 2 + place * _MAIN_STORIES, heading, form.story(mention.story))
    if names := ", ".join(one.name for one in briefing.rising[:_RISING]):
        yield _Line(_MAIN_STORIES, words.say("Đang nổi lên", "Rising"), form.text(names, 200))


class _Form(NamedTuple):
    markup: Markup

    def text(self, text: str, limit: int = _HEADLINE_CHARACTERS) -> str:
        """Markup characters become full-width ones: Slack has no escapes, and some chats format plain text."""
        active = _MENTION if self.markup == "html" else _MARKUP
        text = active.sub(lambda found: chr(ord(found[0]) + _TO_FULL_WIDTH), shorten(tidy(text), limit))
        return html.escape(text, quote=False) if self.markup == "html" else text

    def bold(self, text: str) -> str:
        return {"html": "<b>{}</b>", "markdown": "**{}**", "text": "{}"}[self.markup].format(self.text(text))

    def story(self, story: Story, note: str = "") -> str:
        title, url, note = self.text(story.title), quote(story.links[0].url, _SAFE_IN_LINK), note and f" · {note}"
        if not url or len(url) > _LONGEST_LINK:
            return f"• {title}{note}"
        if self.markup == "html":
            return f'• <a href="{html.escape(url)}">{title}</a>{note}'
        return f"• [{title}]({url}){note}" if self.markup == "markdown" else f"• {title}{note}\n{url}"

    def join(self, lines: list[_Line]) -> str:
        parts, heading = [], ""
        for line in lines:
            if line.heading != heading:
                parts += ["", self.bold(heading := line.heading)]
            parts.append(line.text)
        return "\n".join(parts).strip()
