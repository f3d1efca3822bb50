"""The folders that are offered, by `recall` and `/recall` with no command."""

import os
import shlex
from dataclasses import replace

import pytest
from helpers import posix_only, write
from hermes_recall.recall import Library, Settings
from hermes_recall.recall.cli.parser import main
from hermes_recall.recall.cli.welcome import welcome
from hermes_recall.recall.operations.likely_folders import likely_folders
from hermes_recall.recall.profile import Profile, Speaker

OFFERED = {
    "Documents": "Documents",
    "Downloads": "Downloads",
    "OneDrive - Acme": "OneDrive",
    "Library/Mobile Documents/com~apple~CloudDocs": "iCloud Drive",
    "Library/CloudStorage/Dropbox": "Dropbox",
    "Library/CloudStorage/GoogleDrive-ann@example.org": "Google Drive",
    "Nextcloud": "Nextcloud",
    "Maildir": "Mail",
    ".thunderbird/x1.default/ImapMail": "Thunderbird",
}


@pytest.fixture
def profile(user, home):
    for name in (*OFFERED, "Library/Mail", "AppData/Local/Microsoft/Outlook", "Music"):
        (user / name).mkdir(parents=True)
    write(user / "Desktop", "a file")
    return Profile(home, Settings(ocr=False))


def test_those_that_exist_and_may_be_read_are_found_without_a_look_inside(
    profile, user, monkeypatch
):
    listed, scandir, listdir = [], os.scandir, os.listdir
    monkeypatch.setattr(os, "scandir", lambda path: listed.append(path) or scandir(path))
    monkeypatch.setattr(os, "listdir", lambda path: listed.append(path) or listdir(path))
    found = likely_folders(profile)
    assert found == [(name, str(user / path)) for path, name in OFFERED.items()]
    assert listed and not {os.path.normpath(each) for each in listed} & {
        each.path for each in found
    }


def test_the_excluded_the_indexed_and_the_forgotten_are_not_offered(profile, user, library):
    library.index(user / "Documents")
    library.forget(user / "Downloads")
    found = likely_folders(replace(profile, settings=Settings(excludes=("OneDrive",))))
    assert [each.name for each in found] == list(OFFERED.values())[3:]


@posix_only
def test_a_link_counts_once_and_not_if_it_leads_to_secrets_or_the_home(profile, user):
    (user / "Dropbox").symlink_to(user / "Library/CloudStorage/Dropbox")
    (user / "Mail").symlink_to(user / "Library/Mail")
    (user / "My Drive").symlink_to(user)
    assert [each.name for each in likely_folders(profile)] == list(OFFERED.values())


@pytest.mark.parametrize(
    "asker",
    [
        {"speaker": Speaker(is_shared=True)},
        {"speaker": Speaker(role="reader")},
        {"always_confined": True},
        {"settings": Settings(server_url="http://127.0.0.1:9")},
    ],
)
def test_only_the_owner_in_private_learns_of_them(profile, asker):
    assert likely_folders(replace(profile, **asker)) == []


def test_a_first_recall_gives_commands_that_work_and_indexes_nothing(profile, user, data, capsys):
    assert main([]) == 0
    out = capsys.readouterr().out
    assert out.startswith("Nothing is indexed yet.") and not data.exists()
    [line] = [line for line in out.splitlines() if "OneDrive:" in line]
    _, program, *words = shlex.split(line.replace("\\", "/"))
    assert program == "recall" and main(words) == 0
    capsys.readouterr()
    assert main([]) == 0
    out = capsys.readouterr().out
    assert out.startswith("recall has 0 files from ") and "OneDrive - Acme." in out
    assert "recall search" in out and "Downloads" not in out


def test_a_first_slash_command_offers_them_to_the_owner_in_private(profile, host, data):
    host.settings |= {"shared_chats": True, "owners": ["discord:1"], "readers": ["discord:2"]}

    def reply(user, chat):
        return host.slash("", platform="discord", source={"chat_type": chat, "user_id": user})

    for asker in (("1", "group"), ("2", "dm"), ("3", "dm")):
        assert "OneDrive" not in reply(*asker)
    [line] = [line for line in reply("1", "dm").splitlines() if "OneDrive:" in line]
    assert not data.exists()
    assert host.slash(line.partition("/recall ")[2]).startswith("Indexed 0 files")
    assert host.slash("") == host.slash("stats")


def test_the_summary_names_the_chosen_folders_and_not_those_of_memory(home, docs):
    settings = Settings(ocr=False, memory=True)
    Library(home, settings).index(docs)
    first = welcome(Profile(home, settings), "recall").splitlines()[0]
    assert docs.name in first and "recall-" not in first
