"""Renders what `stats` reports, and the parts of it that `semantic` and `lint` also print."""

from collections.abc import Iterator

from ..api.responses import Result
from ..privacy.policy import RULES
from ..support.wording import counted, listed, plural, what_waits
from .linked_pages import linked_lines

_SKIPPED_FOLDER_LABELS = {
    "skipped_folder": "Folders skipped (name one to index it)",
    "gitignore": "Named by a project's .gitignore (name one to index it)",
    "discarded_mail": "Trashed or spam mail (name it to index it)",
    "too_deep": "Too long a path",
    "linked_folder": "Links to other folders, not followed (name one to index it)",
    "unreadable": "Could not be listed",
}


def stats_report(result: Result) -> Iterator[str]:
    if "hubs" in result:
        yield from linked_lines(result)
        if "files" not in result:
            return
    if "status" in result:
        yield f"{result['path']}: {result['status'].replace('_', ' ')}"
        yield result["reason"]
        return
    yield f"{plural(result['files'], 'file')}, {plural(result['chunks'], 'passage')}."
    yield f"Folders: {listed(result['roots'], 20) or 'none yet'}"
    notes, memory = result.get("notes"), result.get("memory")
    facts = {
        "Notes": notes
        and (notes.get("problem") or f"{plural(notes['pages'], 'page')} in {notes['path']}"),
        **_standing_pages(notes.get("standing_pages", []) if notes else []),
        "Memory": memory and _memory(memory),
        "Queue": "queue" in result and what_waits(result["queue"]),
        "Drafts": memory
        and "drafts" in memory
        and f"{memory['drafts']:,} waiting for you. `recall drafts` lists them.",
        "Broken front matter": notes and _tally(notes["broken_front_matter"]),
        "Missing or offline": listed(result["roots_missing"]),
        "Forgotten": listed(result["forgotten"]),
        "Pending": counted(result["pending"]),
        "OCR": _ocr_fact(result["ocr"]),
        "OCR will try again": _tally(result["ocr"]["failed"]),
        "Meaning": result["semantic"]["enabled"] and " ".join(semantic_report(result["semantic"])),
        "Findable by name only": counted(result["skip_reasons"]),
        **{f"Failed ({why})": _tally(tally) for why, tally in result["failed"].items()},
        "Partly read": _tally(result["partly_read"]),
        **{f"Refused, as {RULES[rule]}": _tally(t) for rule, t in result["refused"].items()},
        **{
            _SKIPPED_FOLDER_LABELS[why]: _tally(tally)
            for why, tally in result["skipped_folders"].items()
        },
        "Last indexed": result["last_index"],
        "Index": result["db"],
    }
    yield from (f"{label}: {fact}" for label, fact in facts.items() if fact)
    yield from lint_report(result) if "orphans" in result else ()


def semantic_report(result: Result) -> Iterator[str]:
    if not result["enabled"]:
        yield "Search by meaning is off."
    elif "problem" in result:
        yield f"Search by meaning is on, but cannot work. {result['problem']}"
    else:
        yield f"Search by meaning is on, with {result['model']}."
        if result["waiting"]:
            waiting = plural(result["waiting"], "passage")
            yield f"Index runs and refreshes will make the vectors of {waiting} more."


def lint_report(result: Result) -> Iterator[str]:
    groups = {
        "Dangling links": [f"{e['page']}: [[{e['link']}]]" for e in result["dangling_links"]],
        "Orphans, which no page links to": result["orphans"],
        "Ambiguous names": [
            f"{e['name']}: {listed(e['paths'])}" for e in result["ambiguous_names"]
        ],
        "Notes that are possibly out of date": [
            f"{e['page']}: “{e['note']}”: {e['reason']}" for e in result["stale_notes"]
        ],
        "Broken front matter": [
            f"{e['page']}: {e['problem']}" for e in result["broken_front_matter"]
        ],
    }
    for title, lines in groups.items():
        yield from [f"{title}:", *(f"  {line}" for line in lines)] if lines else ()
    if not any(groups.values()):
        yield "Nothing is amiss in the notes."


def _standing_pages(places: list[Result]) -> dict[str, str]:
    scopes = "all profiles", "this vault", "this profile"
    return {
        f"Standing page for {scope}": f"{p['path']} ({p['state']}) {p.get('reason', '')}".rstrip()
        for scope, p in zip(scopes, places, strict=False)
    }


def _memory(memory: Result) -> str:
    kept = f"{plural(memory['sessions'], 'session')} kept, {memory['sessions_pending']:,} pending."
    sender = memory.get("sender")
    apart = (
        sender and f"Yours are kept apart from the owner's; if that is you, add {sender} to owners."
    )
    last = f"Last dream: {memory['last_dream'] or 'never'}."
    return " ".join(filter(None, [kept, last, memory.get("problem"), apart]))


def _ocr_fact(ocr: Result) -> str:
    advice = ocr.get("problem") or (ocr["waiting"] and ocr.get("install"))
    return ". ".join(filter(None, [ocr["engine"], advice]))


def _tally(tally: Result) -> str:
    samples = tally["samples"][:3]
    more = tally["count"] - len(samples)
    return ", ".join(samples) + (f" and {more:,} more" if more else "")
