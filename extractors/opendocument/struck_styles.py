"""Finds the OpenDocument styles that strike text through, or that say it is not struck."""

from collections.abc import Iterable

from ..common.safe_zip import Element
from .text import OFFICE, STYLE, TABLE

_MAX_ANCESTORS = 20
_MAX_COLUMNS = 16384


def struck_styles(content: Element, named: Element | None) -> dict[str | None, bool]:
    """A style that is silent on it is left out, as its text is like the text around it."""
    styles = [] if named is None else named.findall(f"{OFFICE}styles/{STYLE}style")
    styles += content.findall(f"{OFFICE}automatic-styles/{STYLE}style")
    parents = {each.get(STYLE + "name"): each.get(STYLE + "parent-style-name") for each in styles}
    own = {
        style.get(STYLE + "name"): line != "none"
        for style in styles
        for setting in style.iterchildren(STYLE + "text-properties")
        if (line := setting.get(STYLE + "text-line-through-style"))
    }
    if not any(own.values()):
        return {}
    found: dict[str | None, bool] = {}
    for name in parents:
        ancestor = name
        for _ in range(_MAX_ANCESTORS):
            ancestor = ancestor if ancestor in own else parents.get(ancestor)
        if name and ancestor in own:
            found[name] = own[ancestor]
    return found


def column_styles(columns: Iterable[Element]) -> list[str | None]:
    """For each column of a sheet, the style of the cells that name none."""
    names: list[str | None] = []
    for column in columns:
        repeats = int(column.get(TABLE + "number-columns-repeated", 1))
        name = column.get(TABLE + "default-cell-style-name")
        names += [name] * min(repeats, _MAX_COLUMNS - len(names))
    return names
