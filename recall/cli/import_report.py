"""Renders what an import took in, what it left out, and what dreaming over it would cost."""

from collections.abc import Iterator

from ..api.responses import Result
from ..support.wording import plural

REASONS = {
    "recorded": "recall has them already",
    "forgotten": "you had them forgotten",
    "untracked": "you may have had an earlier release forget them",
    "withdrawn": "they state a fact that you removed or corrected",
    "off_the_record": "off the record, or a request to forget",
    "expired": "older than memory_days",
    "skipped": "named by skip_messages",
    "shared_chat": "in a shared chat or one of unknown kind, and shared_chats is off",
    "server_rules": "kept out by the server's shared_chats or skip_messages",
    "no_sender": "Hermes has not stored who sent them",
    "helper": "a subagent's, the background review's or the archivist's",
    "undone": "taken back with /undo",
    "under_way": "not answered yet",
}


def import_report(result: Result) -> Iterator[str]:
    done = "Would import" if result["dry_run"] else "Imported"
    for store in result["memories"]:
        yield store.get("problem") or _store_line(done, store)
    if result["turns"]:
        what = f"{plural(result['turns'], 'turn')} of {plural(result['sessions'], 'chat')}"
        yield f"{done} {what}, from {result['first_day']} to {result['last_day']}."
    else:
        yield "No new turns to import."
    yield from ["Turns left out:"] if result["left_out"] else []
    yield from (f"{count:8,}  {REASONS[name]}" for name, count in result["left_out"].items())
    if (cost := result["dreaming"])["turns"]:
        yield (
            f"Dreaming over {plural(cost['turns'], 'imported turn')} would take "
            f"{plural(cost['calls'], 'call')} to your model, and send it about "
            f"{cost['least_tokens']:,} to {cost['most_tokens']:,} tokens. Look-ups and retries add "
            "to that."
        )
        yield (
            "They can be searched without it, and none is dreamt until you ask. "
            f"`hermes recall dream --imported --passes {cost['passes']}` takes them all."
        )


def _store_line(done: str, store: Result) -> str:
    entries = "1 new entry" if store["added"] == 1 else f"{store['added']:,} new entries"
    remarks = {
        "removed": "Taken out, as Hermes has dropped them",
        "forgotten": "Left out, as you removed or changed them in recall",
        "distrusted": "Left out, as Hermes does not trust them",
    }
    counts = (f"{remark}: {store[name]:,}." for name, remark in remarks.items() if store[name])
    return " ".join([f"{done} {entries} from {store['path']}.", *counts])
