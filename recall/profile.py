"""The context of a request: a Hermes home, its settings and path policy, and who is asking."""

import os
import re
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Literal, Self

from .errors import BadArgument
from .privacy.policy import Policy
from .privacy.untrusted import UntrustedFolders
from .settings import Settings
from .support import fs
from .support.hashing import short_hash
from .support.hermes_home import data_folder, hermes_folders, homes_beside, profile_name, root_of
from .support.memory_folders import used_memory_folders
from .support.paths import folded, locate, within
from .support.transcripts_place import CONVERSATIONS, load_place

# "automatic" is a turn that Hermes starts within a person's session, such as a heartbeat.
# "helper" is a subagent, the curator or the background review.
Kind = Literal["person", "cron", "automatic", "helper"]
# A reader may search and open the indexed folders. A stranger gets none of the documents.
Role = Literal["owner", "reader", "stranger"]


@dataclass(frozen=True, slots=True)
class Speaker:
    """The person or automatic process that a request in Hermes comes from."""

    kind: Kind = "person"
    is_shared: bool = False  # other people read the chat
    sender: str = ""  # as platform:id; empty at the machine itself
    session: str = ""
    role: Role = "owner"
    # With memory on: every id that compaction has given the chat. `session` is then the first.
    session_ids: tuple[str, ...] = ()
    name: str = field(default="", compare=False)  # for display: anyone can choose any name
    # The words that the agent is answering. None if the person makes the request themselves.
    message: str | None = field(default=None, repr=False, compare=False)
    is_archivist: bool = False  # a cron job that may read the owner's finished days

    @property
    def platform(self) -> str:
        return self.sender.partition(":")[0]

    @property
    def is_in_own_chat(self) -> bool:
        """Whether it is a chat that nobody else reads, and neither a cron job nor a helper."""
        return not self.is_shared and self.kind not in ("cron", "helper")


def is_among(sender: str, accounts: Iterable[str]) -> bool:
    """Whether a setting's list of accounts names the sender, ignoring case."""
    return sender.casefold() in (account.strip().casefold() for account in accounts)


# In the agent's folder and among the transcripts: holds a subfolder for each person but the owner.
SENDERS = "senders"
DEFAULT_VAULT = "recall-notes"
QUEUE = "recall-queue"  # in the data folder of a server's client
DRAFTS = "_drafts/archivist"  # in the vault
STANDING_PAGE = "Standing instructions"
# At the top of the vault, as `folded` spells it. One profile's page has its name in brackets.
_STANDING_NAME = re.compile(rf"/{STANDING_PAGE.lower()}(?: \([^/]+\))?\.md")


@dataclass(frozen=True)
class Profile:
    """The context of one request: a Hermes home, its settings, and who is asking.

    Three properties say what the asker may do:

    - `role`: who they are, which decides the tools that they may call.
    - `is_confined`: whether they may reach only the remembered folders.
    - `may_know_hidden_files`: whether they may be told that a file was left out of the index.
    """

    home: Path
    settings: Settings
    cwd: str | None = None  # the folder that relative paths start from
    hermes_root: Path | None = None  # as the running Hermes reports it
    exits_after_call: bool = False  # so no thread can be left to finish the work
    is_background: bool = False  # nobody is waiting, so workers run at low priority
    speaker: Speaker | None = None  # None on the command line and in background work
    always_confined: bool = False  # whatever the role, as a server's clients are
    # The request is a tool call of an agent whose own file tools cannot reach this machine.
    agent_is_sandboxed: bool = False
    # This Hermes profile's RECALL_TOKEN. None means the one in the process's environment.
    token: str | None = field(default=None, repr=False)
    # For memory's hint: the messages and replies of this chat that the model still has.
    chat_text: str = field(default="", repr=False)
    chat_lines: frozenset[str] = field(default=frozenset(), repr=False)  # a client's, as hashes
    # Likewise the message before this one, and the reply to it.
    last_exchange: tuple[str, ...] = field(default=(), repr=False)
    # For the notes' hint: the paths of the pages that the model chose.
    chosen_pages: tuple[str, ...] = field(default=(), repr=False)
    client_name: str = ""  # on a server, the `name` of the Hermes profile that asks

    @property
    def name(self) -> str:
        """The name of the Hermes profile that asks."""
        return self.client_name or profile_name(self.home) or "default"

    @property
    def role(self) -> Role:
        """The speaker's role. A request with no speaker is the owner's."""
        return self.speaker.role if self.speaker else "owner"

    @property
    def is_confined(self) -> bool:
        """Whether the request may reach only files inside the remembered folders."""
        return self.always_confined or self.agent_is_sandboxed or self.role != "owner"

    @property
    def may_know_hidden_files(self) -> bool:
        """Whether the answer may mention files that are refused, skipped or forgotten.

        Only the owner is told, and neither in a shared chat nor through a server.
        """
        if self.speaker and self.speaker.is_shared:
            return False
        return self.role == "owner" and (self.agent_is_sandboxed or not self.always_confined)

    def without_speaker(self) -> Self:
        """A copy that sees every person's memory, and stays confined if this profile is."""
        return replace(self, speaker=None, always_confined=self.is_confined)

    @cached_property
    def data(self) -> Path:
        """The folder that holds the index and all else that recall stores."""
        return data_folder(self.home)

    @cached_property
    def policy(self) -> Policy:
        """The rules for which paths may be read. In Hermes's folders, only recall's pages may."""
        folders = [*hermes_folders(self.home), *filter(None, [self.hermes_root])]
        has_default_vault = self.vault and not self.settings.notes_path
        allowed = [self.in_data(DEFAULT_VAULT)] if has_default_vault else []
        allowed += self.standing_pages[:1]
        hidden = self.untrusted if self.settings.hide_untrusted else None
        return Policy(
            folders, self.settings.excludes, allowed, self.vault, hidden, self.conversations
        )

    @cached_property
    def untrusted(self) -> UntrustedFolders:
        settings = self.settings
        return UntrustedFolders(self.vault, settings.untrusted_folders, settings.memory_folder)

    @property
    def has_local_memory(self) -> bool:
        """Whether memory is on, and is kept here and not on a server."""
        return self.settings.memory and not self.settings.server_url

    def require_local(self) -> None:
        if self.settings.server_url:
            raise BadArgument(
                "server_url is set, so there is no index here. Do this on the server."
            )

    def in_data(self, name: str) -> str:
        """The path of `name` in the data folder.

        The name itself is not resolved, so a link put there cannot widen the policy.
        """
        return os.path.join(fs.realpath(self.data), name)

    @cached_property
    def vault(self) -> str:
        """The notes' folder, resolved. Empty while notes are off."""
        if named := self.settings.notes_path:
            return fs.realpath(locate(named, os.path.expanduser("~")))
        return fs.realpath(self.in_data(DEFAULT_VAULT)) if self.has_local_memory else ""

    @cached_property
    def memory(self) -> str:
        """The agent's folder in the vault. Empty while notes are off."""
        return self.vault and os.path.join(self.vault, *self.settings.memory_folder.split("/"))

    @cached_property
    def standing_pages(self) -> list[str]:
        """Where they may be: for all profiles, for those with this vault, and for this one."""
        if not self.vault:
            return []
        own = [f"{STANDING_PAGE} ({self.name}).md"] if re.fullmatch(r"[\w.-]+", self.name) else []
        return [
            os.path.join(fs.realpath(root_of(self.home)), f"{STANDING_PAGE}.md"),
            *(os.path.join(self.vault, name) for name in [f"{STANDING_PAGE}.md", *own]),
        ]

    @cached_property
    def _standing_targets(self) -> set[str]:
        """A standing page may be a link to any text of the person's own."""
        return {
            folded(path)
            for path in map(fs.realpath, self.standing_pages)
            if not (self.is_conversation(path) or self.untrusted.contains(path))
            and not any(each.is_in_memory(path) for each in self.all_memories)
        }

    def is_standing_page(self, path: str) -> bool:
        """Whether it is any profile's standing page. Nothing of the agent's may write to one."""
        if self.is_in_vault(path) and _STANDING_NAME.fullmatch(folded(path[len(self.vault) :])):
            return True
        return bool(self.vault) and folded(path) in self._standing_targets

    @property
    def may_see_standing_pages(self) -> bool:
        return self.role == "owner" and not (self.speaker and self.speaker.is_shared)

    @cached_property
    def former_memories(self) -> list[Self]:
        """This profile with each earlier `memory_folder`, whose pages may still be there."""
        return self._with_other_folders(used_memory_folders(self.data) if self.vault else [])

    @cached_property
    def all_memories(self) -> list[Self]:
        """This profile with each folder that an agent has written in. Profiles share vaults."""
        names = set()
        for home in homes_beside(self.home) if self.settings.notes_path else ():
            with suppress(PermissionError):  # another account's profile
                names.update(used_memory_folders(data_folder(home)))
        return [self, *self.former_memories, *self._with_other_folders(sorted(names))]

    def _with_other_folders(self, names: list[str]) -> list[Self]:
        others = (name for name in names if folded(name) != folded(self.settings.memory_folder))
        return [replace(self, settings=replace(self.settings, memory_folder=n)) for n in others]

    @cached_property
    def conversations(self) -> str:
        """The transcripts' folder. Empty while memory is off, or on a server."""
        if not self.has_local_memory:
            return ""
        return load_place(self.data).folder or self.in_data(CONVERSATIONS)

    @property
    def own_folders(self) -> list[str]:
        """The vault and the transcripts' folder, which are indexed only while they are on."""
        return list(filter(None, [self.vault, self.conversations]))

    @cached_property
    def person(self) -> str:
        """The name of the speaker's subfolder in `SENDERS`. Empty for the owner."""
        sender = self.speaker.sender if self.speaker else ""
        if not sender or is_among(sender, self.settings.owners):
            return ""
        name = sender.replace(":", "-", 1)
        if re.fullmatch(r"[a-z_]+-[a-z0-9]{1,40}", name):
            return name
        # Two senders must not share a folder on a disk that ignores case.
        return f"{re.sub(r'[^a-z0-9_]+', '-', name.lower())[:40].strip('-')}-{short_hash(sender)}"

    def may_see(self, path: str) -> bool:
        """Whether a file may be shown to the speaker.

        One person's transcripts and memory pages are shown to no other person. A stranger is
        shown nothing but their own.
        """
        if not self.speaker:
            return True
        if self.is_conversation(path):
            is_own = person_in(self.conversations, path) == self.person
            return is_own and self.speaker.is_in_own_chat
        if self.is_draft(path):
            return self.may_see_drafts
        if not self.may_see_standing_pages and self.is_standing_page(path):
            return False
        tops = [each.memory for each in self.all_memories if each.is_in_memory(path)]
        if not tops:
            return self.role != "stranger"
        if self.speaker.is_archivist:  # it would take a dreamt fact for one on the owner's pages
            return False
        person = max(person_in(top, path) for top in tops)
        is_common = self.role == "owner" and not (person or self.settings.memory)
        return is_common or (person == self.person and not self.speaker.is_shared)

    @property
    def may_see_drafts(self) -> bool:
        """The archivist's drafts and log quote what the owner said in private."""
        if not (speaker := self.speaker) or speaker.is_archivist:
            return True
        return speaker.is_in_own_chat and self.role == "owner" and not self.person

    def is_draft(self, path: str) -> bool:
        return bool(self.vault) and within(
            folded(path), folded(os.path.join(self.vault, DRAFTS)), "/"
        )

    def source_of(self, path: str) -> str:
        """The value of a search's `source` filter that selects this file."""
        if self.is_conversation(path):
            return "conversations"
        return "notes" if self.is_in_vault(path) else "documents"

    def is_conversation(self, path: str) -> bool:
        return bool(self.conversations) and within(path, self.conversations)

    def is_in_vault(self, path: str) -> bool:
        return bool(self.vault) and within(path, self.vault) and not self.is_conversation(path)

    def is_in_memory(self, path: str) -> bool:
        """Whether the path is in the agent's folder of the vault."""
        is_inside = bool(self.vault) and within(folded(path), folded(self.memory), "/")
        return is_inside and not self.is_conversation(path)

    def is_page(self, path: str) -> bool:
        """Whether the path is a Markdown file in the vault."""
        return self.is_in_vault(path) and path.lower().endswith((".md", ".markdown"))


def person_in(top: str, path: str) -> str:
    """The person whose subfolder of `top` holds the path. Empty for the owner."""
    parts = folded(path[len(top) :]).split("/")
    return parts[2] if parts[1:2] == [SENDERS] and len(parts) > 2 else ""


def folder_for(top: str, person: str) -> str:
    """A person's subfolder of `top`. The owner's is `top` itself."""
    return os.path.join(top, SENDERS, person) if person else top
