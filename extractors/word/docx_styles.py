"""Resolves a docx paragraph's heading level and automatic number from its styles."""

import re
from collections import defaultdict
from functools import cached_property, partial

from ..common.outline import BODY_TEXT, heading_level
from ..common.safe_zip import Element
from ..office.ooxml import SCHEMAS, Part, PartCache
from .numbering import Level, next_number

W = f"{{{SCHEMAS}/wordprocessingml/2006/main}}"
VAL = W + "val"

# Built-in styles keep these English names in the file, whatever language Word shows them in.
_HEADING_NAME = re.compile(r"heading ([1-9])", re.IGNORECASE)
_NUMBER_FIELD = re.compile(r"%([1-9])")
_SERIES = {
    "lowerLetter": "a",
    "upperLetter": "A",
    "lowerRoman": "i",
    "upperRoman": "I",
    "decimalZero": "01",
    "none": "",
}
OFF = ("0", "false", "off")
_STRIKES = (W + "strike", W + "dstrike")
_SETTINGS = (W + "pStyle", W + "outlineLvl", W + "numPr")


@partial(PartCache, max_size=4)  # they can take longer to parse than the text
def _by_id(part: Part) -> dict[str | None, Element]:
    styles = part.xml()
    return {style.get(W + "styleId"): style for style in styles.iter(W + "style")}


class Styles:
    """A document's styles and list counters. Pass it the paragraphs in reading order."""

    def __init__(self, main: Part) -> None:
        self._styles = next(map(_by_id, main.related("styles")), {})
        self._numbering = next(iter(main.related("numbering")), None)
        self._resolved: dict[str | None, dict[str, str]] = {}

    @cached_property
    def _lists(self) -> "_Lists | None":
        """Parsed on first use, because templates define lists that most documents never use."""
        return _Lists(self._numbering.xml()) if self._numbering else None

    def level_and_number(self, properties: Element) -> tuple[int, str]:
        """The heading level (0 for body text) and the number, from a paragraph's `pPr`."""
        own = _settings(properties)
        settings = self._of_style(own.get("pStyle")) | own
        number = ""
        if "numId" in settings and self._lists:
            number = self._lists.advance(settings["numId"], int(settings.get("ilvl", 0)))
        return heading_level(int(settings.get("outlineLvl", BODY_TEXT))), number

    def strikes(self, properties: Element | None, inherited: bool) -> bool:
        """Whether text is struck, from a run's `rPr` or a paragraph's `pPr`."""
        if properties is None:
            return inherited
        settings: dict[str, str] = {}
        for each in properties.iterchildren(W + "pStyle", W + "rStyle", *_STRIKES):
            if each.tag in _STRIKES:
                settings[str(each.tag)] = each.get(VAL, "1")
            else:
                settings |= self._of_style(each.get(VAL))
        own = [settings[kind] not in OFF for kind in _STRIKES if kind in settings]
        return any(own) if own else inherited

    def _of_style(self, style_id: str | None) -> dict[str, str]:
        if style_id not in self._resolved:
            self._resolved[style_id] = {}  # ends a loop of styles based on each other
            style = self._styles.get(style_id)
            settings: dict[str, str] = {}
            name = style_id or ""
            if style is not None:
                name = _value(style, "name")
                settings |= self._of_style(_value(style, "basedOn"))
            if heading := _HEADING_NAME.fullmatch(name):
                settings["outlineLvl"] = str(int(heading[1]) - 1)
            if style is not None and (properties := style.find(W + "pPr")) is not None:
                settings |= _settings(properties)
            for each in () if style is None else style.iterfind(f"{W}rPr/*"):
                settings |= {str(each.tag): each.get(VAL, "1")} if each.tag in _STRIKES else {}
            self._resolved[style_id] = settings
        return self._resolved[style_id]


class _Lists:
    def __init__(self, numbering: Element) -> None:
        self._instances = {num.get(W + "numId"): num for num in numbering.iterchildren(W + "num")}
        self._definitions = {
            definition.get(W + "abstractNumId", ""): definition
            for definition in numbering.iterchildren(W + "abstractNum")
        }
        self._list_styles = {_value(d, "styleLink"): key for key, d in self._definitions.items()}
        self._started: dict[str, tuple[dict[int, Level], dict[int, int]]] = {}
        # Lists made from one definition count on from each other unless told to restart.
        self._counts: dict[str, dict[int, int]] = defaultdict(dict)

    def advance(self, list_id: str, depth: int) -> str:
        if list_id not in self._started:
            self._started[list_id] = self._start(list_id)
        return next_number(*self._started[list_id], depth)

    def _start(self, list_id: str) -> tuple[dict[int, Level], dict[int, int]]:
        instance = self._instances.get(list_id)
        if instance is None or (key := _value(instance, "abstractNumId")) not in self._definitions:
            return {}, {}
        if list_style := _value(self._definitions[key], "numStyleLink"):
            key = self._list_styles.get(list_style, key)
        levels = {
            int(level.get(W + "ilvl", 0)): _level(level)
            for source in (self._definitions[key], instance)
            for level in source.iter(W + "lvl")
        }
        for override in instance.iterchildren(W + "lvlOverride"):
            depth = int(override.get(W + "ilvl", 0))
            if (start := _value(override, "startOverride")) and depth in levels:
                levels[depth] = levels[depth]._replace(start=int(start))
                self._counts[key].pop(depth, None)
        return levels, self._counts[key]


def _level(level: Element) -> Level:
    style = _value(level, "numFmt")
    pattern = _NUMBER_FIELD.sub(lambda field: chr(int(field[1]) - 1), _value(level, "lvlText"))
    return Level(
        int(_value(level, "start") or 0),
        _SERIES.get(style, "1"),
        "" if style == "bullet" else pattern,
        level.find(W + "isLgl") is not None,
    )


def _settings(properties: Element) -> dict[str, str]:
    return {
        str(setting.tag).removeprefix(W): value
        for child in properties.iterchildren(*_SETTINGS)
        for setting in child.iter()
        if (value := setting.get(VAL))
    }


def _value(element: Element, name: str) -> str:
    child = next(element.iterchildren(W + name), None)
    return "" if child is None else child.get(VAL, "")
