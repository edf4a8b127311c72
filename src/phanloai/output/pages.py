"""Pages that need no other file, such as the digest. They embed the style sheet that the reading room serves."""

from pathlib import Path

import jinja2
from markupsafe import Markup

STYLE_SHEET = Path(__file__).with_name("style.css")


def page_templates(folder: Path) -> jinja2.Environment:
    """Templates that escape every value. `style` is the CSS."""
    templates = jinja2.Environment(
        loader=jinja2.FileSystemLoader(folder),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.globals["style"] = Markup(STYLE_SHEET.read_text("utf-8"))
    return templates
