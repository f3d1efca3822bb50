"""Offers recall in `hermes memory setup` and `hermes memory status`.

Being the provider only turns memory on. The hooks keep and offer the turns, as they do beside any
other provider, so nothing is done twice. Hermes tells the model that a provider's text is
authoritative, so this one gives none. Hermes also loads this module merely to list the providers.
"""

import logging
import sys
from collections.abc import Mapping
from functools import cache
from typing import Any

from agent.memory_provider import MemoryProvider

from ..errors import RecallError
from ..settings import SECTION, Settings, is_provider
from .config import hermes_config, is_plugin_enabled, plugin_names, section_of

_TURN_ON = f"hermes config set {'.'.join(SECTION)}.memory true"
_NOT_ENABLED = (
    "recall remembers nothing, since its plugin is not enabled. "
    "Run `hermes plugins enable recall`, and restart Hermes."
)
_TURNED_OFF = f"recall remembers nothing, since its memory setting is false. Run `{_TURN_ON}`."


def register(ctx: Any) -> None:
    ctx.register_memory_provider(RecallProvider())


class RecallProvider(MemoryProvider):  # type: ignore[misc]
    @property
    def name(self) -> str:
        return "recall"

    def is_available(self) -> bool:
        reason = self.unavailable_reason()
        if reason == _NOT_ENABLED and is_provider(hermes_config()):
            _warn_once(reason)  # Hermes 0.19 starts a chat without the provider, and says nothing
        return not reason

    def unavailable_reason(self) -> str:
        """Why memory would not work with recall as the provider, and how to mend it. Else empty."""
        if not is_plugin_enabled():
            return _NOT_ENABLED
        try:
            settings = Settings.from_config({**hermes_config(), "memory": {"provider": "recall"}})
        except RecallError as error:
            return str(error)
        return "" if settings.memory else _TURNED_OFF

    def initialize(self, session_id: str, **_: Any) -> None:
        pass

    def get_tool_schemas(self) -> list[dict[str, Any]]:
        return []

    def get_status_config(self, _config: object) -> dict[str, str]:
        """The lines that `hermes memory status` shows."""
        if reason := self.unavailable_reason():
            return {"memory": f"off. {reason}"}
        return {"memory": "on. `hermes recall stats` shows what is kept."}

    def post_setup(self, _home: str, config: dict[str, Any]) -> None:
        """Hermes leaves the whole of setup to this, once the person has chosen recall."""
        from hermes_cli.config import save_config

        former = config["memory"].get("provider")
        config["memory"]["provider"] = "recall"
        config["plugins"] = _with_recall_enabled(section_of(config, "plugins"))
        save_config(config)
        if not is_provider(hermes_config()):
            return  # the configuration is managed, and Hermes has said so
        lines = ["Memory provider: recall", self.unavailable_reason() or _what_is_on()]
        if former and former != "recall":
            lines.append(
                f"It replaces {former}, whose data is untouched. To use both, choose {former} "
                f"again and run `{_TURN_ON}`."
            )
        print("", *(f"  {line}" for line in lines), "", sep="\n")


def _what_is_on() -> str:
    lines = ["Memory and the document tools are on. Restart Hermes."]
    if Settings.from_config(hermes_config()).server_url:
        lines += ["Each turn is sent to the server that server_url names, and kept there."]
    lines += ["`hermes recall import --dry-run` shows what can be taken in from your past chats."]
    return "\n  ".join([*lines, "`hermes recall doctor` checks the install."])


def _with_recall_enabled(plugins: Mapping[str, Any]) -> dict[str, Any]:
    def others(key: str) -> list[str]:
        return [name for name in plugin_names(plugins, key) if name != "recall"]

    return {**plugins, "enabled": [*others("enabled"), "recall"], "disabled": others("disabled")}


@cache
def _warn_once(message: str) -> None:
    """A gateway has no terminal, and its owner reads Hermes's log."""
    logging.getLogger(__name__).warning(message)
    print(message, file=sys.stderr)
