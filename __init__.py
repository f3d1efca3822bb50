"""recall, a Hermes Agent plugin that finds the document someone means.

Hermes lists it in `hermes memory setup` because this file has the word MemoryProvider. The class
must stay out of this folder's top level: newer installers that find it here replace the person's
provider, and leave the tools off.
"""

from typing import Any


def register(ctx: Any) -> None:
    """Hermes's entry point. It loads this folder once as a plugin, and once as a provider."""
    # Imported here because pytest also loads this file, outside any package.
    if _is_for_provider(ctx):
        from .recall.hermes.provider import register as register_part
    else:
        from .recall.hermes.plugin import register as register_part
    register_part(ctx)


def _is_for_provider(ctx: Any) -> bool:
    # In the plugin host both kinds of context look alike, and only the module's name differs.
    if __name__.startswith("_hermes_user_memory."):
        return True
    return hasattr(ctx, "register_memory_provider") and not hasattr(ctx, "get_config")
