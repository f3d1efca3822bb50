"""Follows the references and styles in iWork '09's XML."""

from collections.abc import Iterable

from ..common.safe_zip import Element

SF = "{http://developer.apple.com/namespaces/sf}"
SFA = "{http://developer.apple.com/namespaces/sfa}"
_MAX_STYLE_DEPTH = 20


class Index:
    """An element is written where it is first used, and elsewhere there is a reference to it."""

    def __init__(self, root: Element) -> None:
        self._by_name: dict[str | None, Element] = {}
        for element in root.iter("{*}*"):
            if key := element.get(SFA + "ID"):
                self._by_name[key] = element
            if key := element.get(SF + "ident"):
                # Templates for new sections repeat the names of the document's styles.
                is_template = next(element.iterancestors("{*}prototype"), None) is not None
                if not (is_template and key in self._by_name):
                    self._by_name[key] = element

    def resolve(self, element: Element) -> Element:
        return self._by_name.get(element.get(SFA + "IDREF"), element)

    def setting(self, styles: Iterable[str | None], name: str) -> Element | None:
        """The value in the first of these styles that sets it or inherits it."""
        for key in styles:
            for _ in range(_MAX_STYLE_DEPTH):
                if (style := self._by_name.get(key)) is None:
                    break
                if (value := style.find(f"{SF}property-map/{SF}{name}/*")) is not None:
                    return self.resolve(value)
                key = style.get(SF + "parent-ident")
        return None

    def number(self, styles: Iterable[str | None], name: str) -> str:
        value = self.setting(styles, name)
        return "" if value is None else value.get(SFA + "number", "")
