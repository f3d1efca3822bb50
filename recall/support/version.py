"""recall's version, from the manifest: a git install has no package metadata, but all have that."""

from pathlib import Path

PLUGIN_FOLDER = Path(__file__).parents[2]


def version() -> str:
    return (PLUGIN_FOLDER / "plugin.yaml").read_text("utf-8").partition("\nversion:")[2].split()[0]
