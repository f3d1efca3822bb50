"""The calls behind the Folders view."""

import shutil

import pytest
from helpers import write
from hermes_recall.recall import Library, Settings
from hermes_recall.recall.errors import BadArgument, Refused
from hermes_recall.recall.profile import Profile, Speaker
from hermes_recall.recall.ui.calls import CALLS


@pytest.fixture
def call(home):
    def run(name, settings=None, **arguments):
        profile = Profile(home, Settings(**{"ocr": False} | (settings or {})), speaker=Speaker())
        return CALLS[name](profile, arguments)

    return run


def test_the_picker_lists_only_folders_that_may_be_indexed(call, user, docs):
    for name in ("Tax/a", "bills/a", "Passwords/a", ".ssh/a", "Diary/a", "A.pages/Index.zip", "b"):
        write(docs / name)
    found = call("subfolders", {"excludes": ("Diary",)}, path="Documents")
    assert [each["name"] for each in found["folders"]] == ["bills", "Tax"]
    assert (found["path"], found["parent"]) == (str(docs), str(user))
    for name in ("subfolders", "index"):
        with pytest.raises(Refused, match="credentials"):
            call(name, path=str(docs / "Passwords"))
        with pytest.raises(BadArgument, match=r"There is no .*folder at"):
            call(name, path="~/nowhere")
    with pytest.raises(BadArgument, match="Choose a folder"):
        call("index", path=[" "])
    assert call("folders")["folders"] == []


def test_each_folder_has_its_counts_and_state_and_unread_files_have_names(call, library, user):
    for number in range(30):
        write(user / f"papers/{number:02}.txt")
    write(user / "papers/id_rsa", "x")
    write(user / "papers/node_modules/a.txt", "x")
    write(user / "papers/old/a.txt")
    write(user / "drive/a.txt")
    library.index([user / "papers", user / "drive"])
    library.forget(user / "papers/old")
    shutil.rmtree(user / "drive")
    status = call("folders")
    states = {f["name"]: (f["state"], f["files"], f["name_only"]) for f in status["folders"]}
    assert states == {"papers": ("current", 30, 30), "drive": ("offline", 1, 1)}
    assert [(each["name"], each["exists"]) for each in status["forgotten"]] == [("old", True)]
    counts = {group["kind"]: group["count"] for group in call("unread")["groups"]}
    assert counts == {"empty": 31, "secret_name": 1, "skipped_folder": 1}
    [rest] = call("unread", kind="empty", offset=29)["groups"]
    assert [each["name"] for each in rest["files"]] == ["28.txt", "29.txt"]


def test_a_run_that_was_cut_short_leaves_its_folder_pending(call, library, docs):
    for number in range(3):
        write(docs / f"{number}.txt", f"quagga {number}")
    library.index(docs, max_files=1)
    [folder] = call("folders")["folders"]
    assert (folder["state"], folder["to_read"], folder["is_indexing"]) == ("pending", 2, False)


def test_the_conversations_are_no_folder_to_remove(call, home, docs):
    Library(home, Settings(ocr=False, memory=True)).index()
    assert [each["name"] for each in call("folders", {"memory": True})["folders"]] == ["Documents"]


def test_ocr_is_switched_off_and_a_setting_that_rules_it_out_is_named(call):
    assert not call("turn", {"ocr": True}, feature="ocr", on=False)["enabled"]
    assert call("features", {"ocr": True})["ocr"] == {"is_on": False, "waiting": 0, "problem": ""}
    with pytest.raises(BadArgument, match="ocr setting is off"):
        call("download_notice", feature="ocr")
    with pytest.raises(BadArgument, match="ocr or semantic"):
        call("turn", feature="memory", on=True)
