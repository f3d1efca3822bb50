"""Renders results as text for a person, for both the command line and `/recall`."""

import json
import re
from collections.abc import Iterator
from itertools import cycle

from ..api.responses import Result
from ..support.wording import counted, listed, plural
from ..text.passages import printable
from .import_report import import_report
from .linked_pages import linked_lines
from .links import linked
from .stats_report import lint_report, semantic_report, stats_report
from .table import table

_BOLD, _DIM, _MATCH = "1", "2", "1;33"
_STATE_LABELS = {
    "offline": "offline",
    "changed": "changed since it was read",
    "name_only": "name only",
}


def render(verb: str, result: Result, *, colour: bool = False, links: bool = False) -> str:
    """The result of the command `verb`, as text."""
    if "error" in result:
        return _one_line(result["error"])
    if "saved" in result:
        return _one_line(result["saved"])
    if verb == "open" and {"neighbours", "route"} & result.keys():
        return "\n".join(map(_one_line, linked_lines(result)))
    if verb == "open":
        entries = result.get("outline", ())
        listing = [f"{'  ' * (e['level'] - 1)}{e['title']} ({e['where']})" for e in entries]
        thread = [_thread_line(entry) for entry in result.get("thread", ())]
        return printable("\n".join(filter(None, [*listing, result["text"], *thread])))
    if verb == "search":
        lines = list(_search(result, colour, links))
    else:
        lines = [_one_line(line) for line in _RENDERERS[verb](result)]
    if verb == "list" and links:
        for number, row in enumerate(result["rows"]):
            path = _one_line(row["path"])
            lines[number] = lines[number].replace(path, linked(path, row), 1)
    if "note" in result:
        lines.append(_one_line(result["note"]))
    return "\n".join(lines).strip()


def _thread_line(entry: Result) -> str:
    facts = (entry.get(key) for key in ("date", "sender", "path", "where"))
    return _one_line(f"In its thread: {' · '.join(filter(None, facts))}")


def _one_line(text: str) -> str:
    """The text without line breaks or terminal escapes, which a file's name may hold."""
    return printable(text).replace("\n", " ")


def _search(result: Result, colour: bool, links: bool) -> Iterator[str]:
    def styled(text: str, style: str = "") -> str:
        """Every part of a hit passes through here, so no escape but ours is printed."""
        return f"\x1b[{style}m{_one_line(text)}\x1b[0m" if colour and style else _one_line(text)

    for number, hit in enumerate(result["results"], 1):
        day = hit.get("date") or hit["modified"][:10]
        printed = f"printed as {hit['printed_page']}" if "printed_page" in hit else ""
        mail = [hit["sender"], hit.get("title")] if "sender" in hit else []
        state = _STATE_LABELS.get(hit.get("state"))
        turn = f"turn {hit['turn']}" if "turn" in hit else ""
        project = f"project {hit['project']}" if "project" in hit else ""
        facts = filter(None, [hit["where"], printed, day, *mail, turn, project, state])
        path = styled(hit["path"], _BOLD)
        yield f"{number}. {linked(path, hit) if links else path}"
        yield "   " + styled(" · ".join(facts), _DIM)
        pieces = re.split(r"(\[[^][]+\])", hit["snippet"])
        yield "   " + "".join(map(styled, pieces, cycle(["", _MATCH])))
        for place in hit.get("more", ()):
            yield "   " + styled(f"{place['where']}: {place['snippet']}", _DIM)
        if hit.get("glimpse", "")[:20] not in re.sub(r"[][]", "", hit["snippet"]):
            yield "   " + styled(f"About: {hit['glimpse']}", _DIM)
        if "copies" in hit:
            yield "   " + styled(f"Also at {listed(hit['copies'], 3)}", _DIM)
        if "versions" in hit:
            yield "   " + styled(f"Other versions: {listed(hit['versions'], 3)}", _DIM)
        if "explain" in hit:
            yield f"   {hit['score']:8.3f}  score"
            yield from (f"   {part:+8.3f}  {styled(why)}" for why, part in hit["explain"].items())
        if "note" in hit:
            yield "   " + styled(hit["note"], _DIM)
        yield ""


def _index(result: Result) -> Iterator[str]:
    for root in result["roots_refused"]:
        yield root["reason"]
    if not result["roots"]:
        return
    names = "unchanged", "skipped", "removed", "refused", "errors"
    others = counted({name: result[name] for name in names if result[name]})
    took = f"Indexed {plural(result['indexed'], 'file')} in {result['seconds']:.1f} s"
    yield f"{took} ({others})." if others else f"{took}."
    if result["skip_reasons"]:
        yield f"Skipped, and findable by name only: {counted(result['skip_reasons'])}."
    if result["skipped_folders"]:
        yield f"Passed over {plural(result['skipped_folders'], 'folder')}; stats lists them."
    if result["roots_missing"]:
        yield f"Missing or offline: {listed(result['roots_missing'])}."
    yield f"The index has {plural(result['files'], 'file')}, {plural(result['chunks'], 'passage')}."


def _forget(result: Result) -> Iterator[str]:
    forgot = plural(result["files_removed"], "file")
    if "turns_removed" in result:
        yield f"Deleted {plural(result['turns_removed'], 'turn')} of conversation."
    if result.get("cleared"):
        yield f"Forgot {forgot} and the remembered folders."
    elif "turns_removed" not in result:
        yield f"Forgot {forgot}. The index has {plural(result['files_remaining'], 'file')} left."


def _ocr(result: Result) -> Iterator[str]:
    if not result["enabled"]:
        yield "OCR is off. The text that it has read stays findable."
        return
    yield f"OCR is on, with {result['engine']}." if result["engine"] else result["install"]
    if result["waiting"]:
        yield f"Still to be read: {plural(result['waiting'], 'file')}; stats says more."


def _note(result: Result) -> Iterator[str]:
    if not result.get("waits"):
        yield f"{'Changed' if result['written'] else 'Left'} {result['path']}."


def _dream(result: Result) -> Iterator[str]:
    yield from result.get("diff", "").splitlines()
    verb = "Would change" if "diff" in result else "Changed"
    yield from (f"{verb} {path}" for path in result["changed"])
    yield f"{plural(result['turns'], 'turn')} folded in, {result['turns_pending']:,} pending."


def _config(result: Result) -> Iterator[str]:
    for name, value in result["settings"].items():
        remark = "" if name in result["changed"] else "  # default"
        yield f"{name}: {json.dumps(value, ensure_ascii=False)}{remark}"
    yield ""
    yield from (f"# {name} folder: {path}" for name, path in result["folders"].items())


def _drafts(result: Result) -> Iterator[str]:
    yield from result.get("done", ())
    if result.get("drafts") == []:
        yield "No drafts wait."
    for draft in result.get("drafts", ()):
        page = f"{draft.get('page', draft['path'])}{' (new)' * draft.get('is_new', False)}"
        if "text" in draft:
            yield from [draft["path"], "", *draft["text"].splitlines()]
        else:
            yield f"{draft['number']}. {page}"
            old, new = draft.get("old"), draft.get("new")
            parts = ("Replace" if new else "Remove", old), ("With" if old else "Add", new)
            yield from (f"   {label}: {text}" for label, text in parts if text)
        if "problem" in draft:
            yield f"   It cannot be accepted as it is. {draft['problem']}"
        yield ""


def _unlock(result: Result) -> Iterator[str]:
    yield from (f"Unlocked: {path}" for path in result["unlocked"])
    yield from (f"Needs another password: {path}" for path in result["still_locked"])


def _doctor(result: Result) -> Iterator[str]:
    yield f"recall {result['version']}, in {result['folder']}"
    yield ""
    for each in result["checks"]:
        status = "FAULT" if each["status"] == "fault" else each["status"]
        yield f"{status:6} {each['check']:13} {each['detail']}"
        yield from (f"{'':23}{line}" for line in each["fix"].splitlines())
    yield ""
    yield f"{plural(result['faults'], 'fault')} found." if result["faults"] else "No fault found."


_RENDERERS = {
    "doctor": _doctor,
    "unlock": _unlock,
    "dream": _dream,
    "drafts": _drafts,
    "import": import_report,
    "config": _config,
    "index": _index,
    "list": table,
    "stats": stats_report,
    "forget": _forget,
    "ocr": _ocr,
    "semantic": semantic_report,
    "note": _note,
    "lint": lint_report,
}
