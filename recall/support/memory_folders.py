"""Knows which folders of the vault the agent has written in, since their pages stay private."""

from pathlib import Path

MEMORY_FOLDERS = "recall-memory-folders"  # in the data folder, with a name on each line


def used_memory_folders(data: Path) -> list[str]:
    try:
        return (data / MEMORY_FOLDERS).read_text("utf-8").splitlines()
    except (FileNotFoundError, NotADirectoryError):
        # Before the folder could be chosen, its writers left only these.
        has_written = any((data / name).exists() for name in ("recall-notes.lock", "recall-dreams"))
        return ["memory"] if has_written else []
