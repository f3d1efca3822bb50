"""recall, a Hermes Agent plugin that finds the document someone means."""

from typing import Any


def register(ctx: Any) -> None:
    """Hermes's entry point."""
    # Imported here because pytest also loads this file, outside any package.
    from .recall.hermes.plugin import register as register_plugin

    register_plugin(ctx)
