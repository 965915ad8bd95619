"""A run's style as inline HTML, for pages and for Markdown."""

from ..domain.colours import as_hex, for_dark_mode, from_hex
from ..domain.document import TextStyle


def colour_css(colour: str) -> str:
    """Return CSS that gives the colour on a light page, and on a dark one a tint of it that can be read there."""
    dark = as_hex(for_dark_mode(from_hex(colour)))
    return f"color:{colour}" if dark == colour else f"color:{colour};color:light-dark({colour},{dark})"


def with_style(markup: str, style: TextStyle | None, attribute: str = "style") -> str:
    """Return the markup inside `<span>`, `<mark>` or `<u>`, so that a viewer without CSS still shows what it can."""
    if style is None:
        return markup
    if style.underline:
        markup = f"<u>{markup}</u>"
    if style.highlight:  # the pair is the same in dark mode
        return f'<mark {attribute}="background-color:{style.highlight};color:{style.colour}">{markup}</mark>'
    return f'<span {attribute}="{colour_css(style.colour)}">{markup}</span>' if style.colour else markup
