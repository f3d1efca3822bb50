"""No reply depends on a file that the asker may not see."""

import random
import shutil
from dataclasses import replace

import pytest
from helpers import posix_only, write
from hermes_recall.recall import Library, Settings
from hermes_recall.recall.api.responses import attempt
from hermes_recall.recall.api.service import LocalService
from hermes_recall.recall.profile import Profile, Speaker
from hermes_recall.recall.search import candidates
from hermes_recall.recall.store.choices import editing_choices

COMMON = "lease notice landlord boiler dentist garden invoice insurance filing files".split()
RARE = "oncologist divorce quagga insured lawyer vertrag miete mietvertrag".split()
FILLERS = ["the {} is in the {} and it was", "der {} ist nicht mit dem {} und auch für die"]
QUERIES = [
    *RARE,
    *(f"{one} {other}" for one, other in zip(COMMON, RARE, strict=False)),
    *"onco* divor* insuran* filin* qu* oncolgist divroce landlrod gardenmiete".split(),
    "lease/divorce",
    *['"filing"', '"the divorce"', "lease -divorce", "lease -insuran*", 'notice -"the lease"'],
    *["the", "lease", "die miete und der garden", "latest lease", "secret", "node modules", "scan"],
]
MESSAGES = ["what does my lease say about the landlord notice?", "who is my oncologist lawyer?"]
ANNA = Speaker(sender="telegram:1", role="reader")
ASKERS = {
    "the owner in a chat": {"speaker": Speaker()},
    "a reader": {"speaker": ANNA, "always_confined": True},
    "a shared chat": {"speaker": replace(ANNA, is_shared=True), "always_confined": True},
    "a stranger": {"speaker": replace(ANNA, role="stranger")},
    "a server's client": {"speaker": Speaker(), "always_confined": True},
}


@pytest.fixture(autouse=True)
def small_limits(monkeypatch, vault):
    """So that a few hidden files could use up a search's candidates."""
    monkeypatch.setattr(candidates, "SAMPLE_SIZE", 6)
    monkeypatch.setattr(candidates, "SAMPLED_SHARE", 0)
    monkeypatch.setattr(candidates, "BUDGET_PER_TERM", 1)


def prose(generator, words, fillers=FILLERS[:1]):
    filler = generator.choice(fillers)
    return " ".join(filler.format(*generator.choices(words, k=2)) for _ in range(4)) + "."


def hide_in(folder, generator, visible):
    """Files of every kind that a reply could tell of."""
    for number in range(8):
        text = prose(generator, COMMON + RARE, FILLERS)
        write(folder / f"{generator.choice(COMMON + RARE)} {number}.md", f"{text} [[Boiler]]")
    write(folder / "Boiler.md", "---\naliases: [Heating, Divorce]\n---\nThe oncologist called.")
    write(folder / "broken.md", "---\n: [\n---\nlawyer")
    write(folder / "scan.jpg", "no picture")
    write(folder / "divorce.docx", "damaged")
    write(folder / "secret passwords.csv", "x")
    write(folder / "node_modules/a.txt", "x")
    write(folder / "lease copy.txt", visible.read_text())
    write(folder / "lease draft.txt", visible.read_text() + " Draft.")


def replies(profile, paths):
    library, service = Library.for_profile(profile), LocalService(profile)
    asked = {query: lambda query=query: library.search(query, limit=3) for query in QUERIES}
    asked["filtered"] = lambda: library.search("divorce lease", ext="md", explain=True)
    for words in ("", "lease", "divorce invoice", '"the divorce"', "-lease"):
        asked[f"list {words}"] = lambda words=words: library.list(words, sum=True, group_by="year")
    asked["stats"] = lambda: library.stats() | {"last_index": None}
    if profile.vault:
        asked["listed"] = lambda: library.search(source="notes", limit=25)
        asked["lint"] = library.lint
        for page in ("Boiler", "Heating", "Home", "Divorce", profile.vault):
            asked[f"open {page}"] = lambda page=page: library.open(page)
    for path in paths:
        asked[f"status {path}"] = lambda path=path: library.status(path)
    for message in MESSAGES:
        asked[message] = lambda message=message: {"hint": service.hint(message, "")}
    for typed in ("oncolgist", "lease", "divorce"):
        asked[f"@{typed}"] = lambda typed=typed: {
            "attached": service.attach(typed, 3000, ""),
            "completed": service.complete(typed, 3),
        }
    found = {name: attempt(ask) for name, ask in asked.items()}
    assert "unexpectedly" not in str(found)
    return found


def papers(docs, generator):
    for number in range(10):
        write(docs / f"{generator.choice(COMMON)} {number}.txt", prose(generator, COMMON))
    return write(docs / "lease.txt", "The lease: give the landlord three months' notice. " * 5)


@pytest.mark.parametrize(("seed", "asker"), list(enumerate(ASKERS)))
def test_other_peoples_files_change_no_reply(home, docs, vault, seed, asker):
    generator, settings = (
        random.Random(seed),
        Settings(ocr=False, memory=True, notes_path=str(vault)),
    )
    owner, profile = Library(home, settings), Profile(home, settings, **ASKERS[asker])
    lease = papers(docs, generator)
    write(vault / "Home.md", "The [[Boiler]], the [[Heating]] and [[senders/telegram-2]].")
    write(vault / "house/heating/old/cellar/Boiler.md", "The boiler is in the garden. [[Home]]")
    cited = write(docs.parent / "Other/lawyer.txt", "The lawyer is Ms Okafor.")
    noted = owner.note("The lawyer is Ms Okafor.", cite=cited)["path"]
    shutil.copy(noted, vault / "Lawyer.md")
    places = [docs / "more", vault / "more"]
    for top in (home / "plugin-data/recall/recall-conversations", vault / "memory"):
        places += [top, top / "senders/telegram-1", top / "senders/telegram-2"]
    hidden = [place for place in places if not profile.may_see(str(place / "a.md"))]
    for place in places:
        if place not in hidden:
            write(place / "2026-03-14.md", prose(generator, COMMON))
    owner.index(docs)
    paths = [docs, vault, *(place / "Boiler.md" for place in hidden)]
    before = replies(profile, paths)
    for place in hidden:
        hide_in(place, generator, lease)
    if profile.is_confined:
        cited.write_text("The lawyer has retired.")
    owner.index()
    assert owner.search("oncologist")["count"]
    assert replies(profile, paths) == before
    if profile.may_know_hidden_files:
        own = Library.for_profile(profile)
        assert own.index(docs)["files"] == before["stats"]["files"]
        assert "note" not in (forgot := own.forget(lease))
        assert forgot["files_remaining"] == before["stats"]["files"] - 1
        owner.index(lease)
        before = replies(profile, paths)
    # Nor do those that wait to be read.
    for place in hidden:
        hide_in(place / "later", generator, lease)
    assert owner.index(max_files=1)["partial"]
    assert replies(profile, paths) == before


@pytest.mark.parametrize("always_confined", [False, True])
@pytest.mark.parametrize("how", ["excluded", "forgotten"])
def test_files_that_are_still_stored_change_no_reply(
    library, home, data, docs, how, always_confined
):
    generator = random.Random(7)
    lease = papers(docs, generator)
    hide_in(docs / "diary", generator, lease)
    shutil.rmtree(docs / "diary/node_modules")
    (docs / "diary/secret passwords.csv").unlink()
    library.index(docs)
    settings = Settings(ocr=False, excludes=("diary",) * (how == "excluded"))
    if how == "forgotten":
        with editing_choices(data) as choices:  # as a forget leaves it while the index is locked
            choices.forget(str(docs / "diary"))
            choices.forgets += 1
    profile = Profile(home, settings, always_confined=always_confined)
    stored = replies(profile, [docs])
    Library(home, settings).index()
    erased = replies(profile, [docs])
    if not always_confined:  # whose stats tell of the erasing and of the excluded folder
        assert stored.pop("stats")["files"] == erased.pop("stats")["files"] == 11
    assert stored == erased and "No match" in stored["oncologist"]["note"]


@posix_only
def test_a_client_learns_nothing_of_what_is_linked_refused_skipped_or_forgotten(
    library, home, user, docs
):
    generator = random.Random(8)
    lease = papers(docs, generator)
    library.index(docs)
    client = Profile(home, Settings(ocr=False), always_confined=True)
    names = "divorce.txt", "secret passwords.csv", "node_modules", "diary", "diary/Boiler.md"
    paths = [docs, *(docs / name for name in (*names, "secret scan.eml"))]
    before = replies(client, paths)
    (docs / "divorce.txt").symlink_to(write(user / "Other/a.txt", "The oncologist and the lawyer."))
    write(docs / "secret passwords.csv", "x")
    write(docs / "secret scan.eml", "Subject: Hello\n\nPassword: " + "Tr0ub4dor" + "&3xK9")
    write(docs / "node_modules/a.txt", "x")
    hide_in(docs / "diary", generator, lease)
    library.index()
    library.forget(docs / "diary")
    assert library.search("oncologist")["count"] == 1
    assert replies(client, paths) == before
