"""This module takes out of an HTML page what a person would not see on it."""

from collections.abc import Iterator
from contextlib import suppress
from typing import Any

import tinycss2
from cssselect2 import ElementWrapper, Matcher, SelectorError, compile_selector_list
from lxml.html import HtmlElement

from hopweave.sources.encyclopedia.marks import lost
from hopweave.sources.encyclopedia.styles import Appearance, cascade, declarations

_SCREENS = ("", "all", "screen", "only screen")


def remove_hidden(page: HtmlElement) -> None:
    """Removes what tags, attributes, inline styles and <style> elements hide. No linked style sheet is opened."""
    matcher = _matcher(page)
    unseen = []
    waiting = [(child, Appearance()) for child in ElementWrapper.from_html_root(page).iter_children()]
    while waiting:
        wrapper, outer = waiting.pop()
        element = wrapper.etree_element
        declared = [each for _, _, pseudo, rule in matcher.match(wrapper) if not pseudo for each in rule]
        style = cascade(declared + declarations(element.get("style", "")))
        if (appearance := outer.inside(element.tag, element.attrib, style)) is None:
            unseen.append(element)
            continue
        if not appearance.shows_text:
            element.text = _blank(element.text)
            for child in element:
                child.tail = _blank(child.tail)
        if element.tag == "img" and appearance.is_invisible:
            unseen.append(element)
        waiting += [(child, appearance) for child in wrapper.iter_children()]
    for element in unseen:
        # What stays in sight of a folded list is its title, which is no value.
        if "mw-collapsible-content" in element.classes:
            element.tail = lost("a folded list") + (element.tail or "")
        element.drop_tree()


def _blank(text: str | None) -> str:
    """Unseen words still keep their neighbours apart, if they have a space."""
    return " " if text and text != "".join(text.split()) else ""


def _matcher(page: HtmlElement) -> Any:
    matcher = Matcher()
    for sheet in page.xpath("//style[not(ancestor::noscript or ancestor::template)]"):
        if _is_for_screens(sheet.get("media", "")):
            for rule in _rules(sheet.text or ""):
                # A browser also passes over a rule whose selector it does not know. For some that are
                # malformed, cssselect2 raises one of Python's own errors.
                with suppress(SelectorError, AttributeError, SyntaxError):
                    declared = declarations(rule.content)
                    for selector in compile_selector_list(rule.prelude) if declared else ():
                        matcher.add_selector(selector, declared)
    return matcher


def _rules(css: object) -> Iterator[Any]:
    """Yields the rules that hold on every screen."""
    for rule in tinycss2.parse_stylesheet(css, skip_comments=True, skip_whitespace=True):
        if rule.type == "qualified-rule":
            yield rule
        elif rule.type == "at-rule" and rule.lower_at_keyword == "media":
            yield from _rules(rule.content or "") if _is_for_screens(tinycss2.serialize(rule.prelude)) else ()


def _is_for_screens(media: str) -> bool:
    return any(query.strip().lower() in _SCREENS for query in media.split(","))
