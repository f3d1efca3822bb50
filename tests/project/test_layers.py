"""Every import keeps to the table in docs/architecture.md."""

import ast
import re

from helpers import ROOT

PAGE = (ROOT / "docs/architecture.md").read_text("utf-8")
BASICS = set(re.findall(r"`(\w+)`", PAGE.split("the basics:")[1].split("\n\n")[0]))
ONLY_IN = {"mcp": ["server"], "uvicorn": ["server"], "starlette": ["server", "ui"]}
ONLY_IN |= dict.fromkeys(
    ["agent", "gateway", "hermes_cli", "hermes_constants", "hermes_state"], ("hermes",)
)


def allowed():
    rules = {name: {*BASICS} for name in BASICS} | {"__init__": {*BASICS, "library"}}
    for places, others in re.findall(r"^\| (`.*?) \|.*\|(.*)\|$", PAGE, re.M):
        names = re.findall(r"`(\w+)", places)
        basics = set() if "Nothing else" in others else BASICS
        rules |= {name: {*names, *basics, *re.findall(r"\w+", others)} for name in names}
    return rules


def place_of(parts):
    return parts[1] if parts[0] == "recall" else parts[0]


def breaches(parts, source):
    place = place_of(parts)
    for node in ast.walk(ast.parse(source)):
        for name in node.names if isinstance(node, ast.Import | ast.ImportFrom) else ():
            path = ".".join(filter(None, [getattr(node, "module", ""), name.name])).split(".")
            if level := getattr(node, "level", 0):
                if (other := place_of([*parts[:-level], *path])) not in RULES[place]:
                    yield other
            elif place not in ONLY_IN.get(path[0], [place]) or path[0] == "hermes_recall":
                yield path[0]


RULES = allowed()


def test_every_import_is_allowed():
    found = [
        (str(path), other)
        for path in (*ROOT.glob("recall/**/*.py"), *ROOT.glob("extractors/**/*.py"))
        for other in breaches(path.relative_to(ROOT).with_suffix("").parts, path.read_bytes())
    ]
    assert found == []


def test_the_check_sees_each_kind_of_breach():
    source = "from ..search import query\nfrom .. import library\ndef f():\n  import gateway.run"
    assert list(breaches(("recall", "store", "a"), source)) == ["search", "library", "gateway"]
    assert list(breaches(("extractors", "a"), "from ..recall.errors import E")) == ["errors"]
