"""Transcripts in a folder that the person names, and the page that lists their days."""

import re
import shutil

import pytest
from helpers import found, posix_only, stored_bytes, write
from hermes_recall.recall.memory.turns import days_page
from hermes_recall.recall.memory.turns.journal import Journal
from hermes_recall.recall.memory.turns.turn import Turn
from hermes_recall.recall.profile import Profile, Speaker
from hermes_recall.recall.settings import Settings

DAY, NEXT = "2026-03-14", "2026-03-15"


@pytest.fixture
def journal_at(home):
    def journal(folder, home=home):
        return Journal(Profile(home, Settings(memory=True, transcripts_path=str(folder))))

    return journal


def say(journal, message, day=DAY, person=""):
    turn = Turn("", f"{day}T12:00:00+00:00", "s", "cli", "", person, "person", False, message, "Ok")
    return journal.append(turn, day)


def add(path, text):
    path.write_text(path.read_text("utf-8") + text, "utf-8")


def forget(journal, word):
    journal.remove([DAY, NEXT], lambda turn: word in turn.message)


def test_in_the_vault_they_are_neither_notes_nor_open_to_others(keeper, user, data, clock):
    daily = write(user / f"Vault/{DAY}.md", f"A zebra. [[recall-conversations/{DAY}]]")
    write(user / "Vault/index.md", f"[[{DAY}]]")
    keeper.settings |= {"notes_path": str(daily.parent), "readers": ["telegram:7"]}
    keeper.turn("My quagga is ill.")
    keeper.settings["transcripts_path"] = str(daily.parent)
    [hit] = keeper.call("search", query="quagga")["results"]
    transcript = daily.parent / f"recall-conversations/{DAY}.md"
    assert (hit["path"], hit["source"]) == (str(transcript), "conversations")
    assert not keeper.call("search", query="quagga", source="notes")["count"]
    assert not any(keeper.command_line("lint").values())

    keeper.settings["memory"] = False
    assert "holds transcripts" in keeper.call("open", path=str(transcript))["error"]
    assert found(keeper, "quagga") == [] and found(keeper, "zebra") == [daily.name]
    assert keeper.command_line("forget", "--day", DAY)["turns_removed"] == 1
    assert b"quagga" not in stored_bytes(data) + stored_bytes(daily.parent)
    assert daily.read_text("utf-8").startswith("A zebra.")


def test_who_sees_them_does_not_depend_on_the_folder(journal_at, home, user):
    say(journal := journal_at(user / "Vault"), "quagga")
    say(journal, "okapi", person="telegram-7")
    own, theirs = (str(journal.transcript(DAY, person)) for person in ("", "telegram-7"))
    settings = Settings(memory=True, notes_path=str(user / "Vault"))
    for speaker, seen in [
        (Speaker(), [own]),
        (Speaker(sender="telegram:7", role="reader"), [theirs]),
        (Speaker(is_shared=True), []),
        (Speaker(kind="cron"), []),
    ]:
        assert list(filter(Profile(home, settings, speaker=speaker).may_see, [own, theirs])) == seen
    assert Profile(user / "other", settings).policy.refusal(own).rule == "transcripts"


@posix_only
def test_a_taken_name_and_the_named_folders_mode_are_left_alone(journal_at, user):
    theirs = write(user / f"Vault/recall-conversations/{DAY}.md", "Mine.")
    (vault := user / "Vault").chmod(0o755)
    say(journal_at(vault), "quagga")
    say(journal_at(vault, user / "other"), "okapi")
    assert b"okapi" not in stored_bytes(vault / "recall-conversations-2")
    forget(journal_at(vault), "quagga")
    assert theirs.read_text("utf-8") == "Mine." and vault.stat().st_mode & 0o777 == 0o755
    assert b"quagga" not in stored_bytes(vault) and b"okapi" in stored_bytes(vault)


def test_they_move_with_the_persons_edits(journal_at, user, data):
    say(journal := journal_at(user / "A"), "quagga")
    add(journal.transcript(DAY, ""), "My remark.\n")
    add(journal.transcripts.page(""), "  A good day.\n")
    for folder in (user / "B", ""):
        say(journal := journal_at(folder), "okapi", NEXT)
        assert (
            journal.transcript(DAY, "")
            .read_text("utf-8")
            .endswith("My remark.\n\n*This day is closed.*\n")
        )
    assert not [*user.glob("[AB]/*")]
    assert (data / "recall-conversations/index.md").read_text("utf-8").splitlines()[2:] == [
        f"- [{NEXT}](./{NEXT}.md)",
        f"- [{DAY}](./{DAY}.md)",
        "  A good day.",
    ]


def test_a_picture_that_the_first_release_quoted_is_not_shown_in_the_vault(journal_at, user):
    say(journal := journal_at(""), "![](a.png)")
    path = journal.transcript(DAY, "")
    path.write_text((now := path.read_text("utf-8")).replace("!\\[", "!["), "utf-8")
    assert not journal.transcripts.is_edited(DAY, "", journal.turns(DAY))
    add(path, own := "\n> ![](mine.png)\n")
    (journal := journal_at(user / "A")).catch_up(DAY)
    assert journal.transcript(DAY, "").read_text("utf-8") == now + own


@pytest.mark.parametrize("setting", ["drive/Chats", "elsewhere", "away/Chats"])
def test_what_happens_while_the_drive_is_away_reaches_it_later(journal_at, user, setting):
    (drive := user / "drive").mkdir()
    say(journal := journal_at(drive / "Chats"), "zebra")
    say(journal, "quagga", NEXT)
    add(journal.transcript(DAY, ""), "My remark.\n")
    drive.rename(user / "away")
    say(journal, "okapi", NEXT)
    forget(journal, "quagga")
    assert journal.unreached() and "out of reach" in journal.place.problem() and not drive.exists()
    (journal := journal_at(user / setting)).catch_up(NEXT)
    if setting != "away/Chats":
        (user / "away").rename(drive)
    journal.catch_up(NEXT)
    kept = stored_bytes(user / setting)
    assert [kept.count(word) for word in (b"zebra", b"okapi", b"My remark")] == [1, 1, 1]
    assert b"quagga" not in stored_bytes(user) and len([*user.glob(f"[!.]*/**/{DAY}.md")]) == 1


@pytest.mark.parametrize(
    "resave",
    [
        lambda text: text.encode(),
        lambda text: text.replace("\n\n", "\n").replace("\n", "\r\n").encode("cp1252"),
        lambda text: re.sub(r"## \d.*", "## My title", text).encode("utf-8-sig"),
    ],
)
def test_forgetting_a_turn_keeps_all_that_the_person_wrote(journal_at, user, resave):
    for message in ("zebra", "quagga", "okapi"):
        say(journal := journal_at(user / "A"), message)
        add(path := journal.transcript(DAY, ""), f"\nMy remark {message[0]}.\n")
    path.write_bytes(resave(path.read_text("utf-8").replace("> quagga", "> ==quagga==")))
    shutil.copy(path, path.with_stem(f"{DAY} (conflicted copy)"))
    forget(journal, "quagga")
    assert b"quagga" not in stored_bytes(user / "A")
    left = re.findall(rb"zebra|okapi|Ok|remark .", path.read_bytes())
    assert b",".join(left) == b"zebra,Ok,remark z,remark q,okapi,Ok,remark o"
    forget(journal, "a")
    assert re.findall(rb"[>*]|remark", path.read_bytes()) == [b"remark"] * 3


def test_a_turn_that_the_person_changed_or_deleted_is_not_written_again(keeper, journal_at, clock):
    for message in ("zebra", "quagga", "okapi"):
        say(journal := journal_at(""), message)
    *start, _, last = (path := journal.transcript(DAY, "")).read_text("utf-8").split("\n## ")
    path.write_text(edited := "\n## ".join(start).replace("zebra", "horse"), "utf-8")
    add(path, f"\n## {last}")
    assert "by hand stays" in keeper.call("forget", turn=journal.turns(DAY)[2].id)["note"]
    journal.catch_up(NEXT)
    assert path.read_text("utf-8") == f"{edited}\n*This day is closed.*\n"


def test_a_deleted_folder_is_rebuilt_and_an_unusable_one_is_named(journal_at, user):
    say(journal := journal_at(user / "A"), "quagga")
    shutil.rmtree(journal.place.path)
    journal.catch_up(DAY)
    say(journal := journal_at(user / "no/such/drive"), "okapi")
    assert "there is no folder at" in journal.place.problem() and not (user / "no").exists()
    assert b"quagga" in stored_bytes(user / "A") and b"okapi" in stored_bytes(user / "A")


def test_forgetting_takes_the_agents_summary_and_names_the_persons(keeper, journal_at, user, data):
    keeper.settings["transcripts_path"] = str(user / "A")
    say(journal := journal_at(user / "A"), "quagga")
    say(journal, "okapi", person="telegram-7")
    add(page := journal.transcripts.page(""), "  My words.\n")
    assert journal.summarise(DAY, "", "Of a\nquagga.") and not journal.summarise(NEXT, "", "None.")
    assert journal.summarise(DAY, "telegram-7", "Of an okapi.")
    assert f"summary of {DAY}: Of a quagga." in keeper.call("open", path=str(page))["text"]
    assert f"What you wrote beside {DAY} stays" in keeper.call("forget", day=DAY)["note"]
    assert page.read_text("utf-8").endswith(f"- {DAY} (no longer kept)\n  My words.\n")
    assert b"quagga" not in stored_bytes(data) and b"Of an okapi" in stored_bytes(user / "A")


@pytest.mark.parametrize("link", [f"[{DAY}](Chats/a%20b/{DAY}.md)", f"[[Chats/{DAY}|{DAY}]]"])
def test_a_link_that_an_editor_rewrote_is_still_the_days(link):
    page = f"Mine.\r\n- {link}\r\n\r\nThe end.\r\n"
    assert days_page.with_day(page, DAY) == page
    assert days_page.without_day(page, DAY) == "Mine.\r\n\r\nThe end.\r\n"
