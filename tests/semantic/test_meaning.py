"""With the real model, which is downloaded once for all of these."""

import os
import shutil
import subprocess
import sys

import pytest
from helpers import RECALL, eventually, names, stored_bytes, write
from hermes_recall.recall import Library, RecallError, Settings
from hermes_recall.recall.api.service import service_for
from hermes_recall.recall.memory.offering import hint
from hermes_recall.recall.memory.turns.recording import Exchange, record_turn, today
from hermes_recall.recall.profile import Profile, Speaker
from hermes_recall.recall.semantic import vectors
from hermes_recall.recall.store.index import open_for_read
from hermes_recall.recall.store.schema import PASSAGE_BITS
from hermes_recall.recall.text.languages import ENGLISH

pytestmark = pytest.mark.slow
pytest.importorskip("onnxruntime")
pytest.importorskip("tokenizers")
# Read before the tests replace the home folder, where pip keeps its settings and its cache.
PIP_VARIABLES = dict(os.environ)

FILES = {
    "letter.txt": "Your automobile insurance policy renews. The premium for the vehicle is 412.",
    "soup.txt": "Simmer the lentils with onion and coconut milk for twenty minutes.",
    "notes.md": "The dentist said to floss, and to come back in spring.",
    "zh.txt": "房屋租赁合同，押金为两个月租金。",
    "de.txt": "Die Kündigungsfrist für die Wohnung ist in dem Vertrag mit uns geregelt.",
}


@pytest.fixture(scope="module")
def download(tmp_path_factory):
    home = tmp_path_factory.mktemp("model")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("HERMES_HOME", str(home))
        done = subprocess.run([*RECALL, "semantic", "on"], capture_output=True, text=True)
    if "could not be downloaded" in done.stderr:
        pytest.skip("the Hugging Face hub cannot be reached")
    return done, next(home.glob("plugin-data/recall/recall-models/*"))


@pytest.fixture
def model(download):
    return str(download[1])


@pytest.fixture
def library(home, docs, model):
    for name, text in FILES.items():
        write(docs / name, text)
    library = Library(home, Settings(ocr=False, semantic_model=model))
    library.index(docs)
    return library


def test_the_download_is_announced(download):
    done, _ = download
    assert done.returncode == 0 and done.stderr.startswith("This downloads the model Xenova/")
    assert done.stdout.startswith("Search by meaning is on")


def test_meaning_finds_what_shares_no_word(library):
    assert "by keyword" in library.search("car cover")["note"]
    assert library.semantic(True)["waiting"] == 0
    [hit] = library.search("car cover", explain=True)["results"]
    assert hit["name"] == "letter.txt" and hit["explain"]["meaning"] > 0
    assert hit["note"].startswith("Found by meaning")
    assert names(library, "zanzibarquartz") == names(library, "412-9") == []
    assert library.semantic(False) == {"enabled": False} == library.stats()["semantic"]
    assert names(library, "car cover") == []


def test_it_obeys_filters_operators_and_forget(library, docs, data):
    library.semantic(True)
    assert names(library, "car cover", ext="md") == []
    assert names(library, "car cover -premium") == []
    assert names(library, '"car cover"') == []
    with open_for_read(data) as index:
        stored = [vector for _, vector in index.vectors.all()]
    assert [len(vector) for vector in stored] == [384] * 3  # a byte each, for English only
    library.forget(docs / "letter.txt")
    assert names(library, "car cover") == []
    assert sum(vector in stored_bytes(data) for vector in stored) == 2


def test_an_english_model_leaves_other_languages_as_they_were(library):
    queries = "押金多少", "Wie ist die Frist für die Wohnung?"
    before = [library.search(query) for query in queries]
    library.semantic(True)
    assert [library.search(query) for query in queries] == before


def test_vectors_fill_in_within_budgets_and_opening_passages_come_first(
    library, docs, data, monkeypatch
):
    library.semantic(True)
    monkeypatch.setattr(vectors, "BATCH_SIZE", 2)
    for name in "ab":
        write(docs / f"{name}.txt", f"Quagga {name}. " + "Some long text about herds. " * 200)
    while "reading" in library.stats()["pending"] or library.stats()["files"] < 7:
        library.index(budget_s=0)
    assert library.index(budget_s=0)["partial"]
    with open_for_read(data) as index:
        assert {passage % 2**20 for passage, _ in index.vectors.all()} == {0}
    result = library.search("quagga")
    assert result["count"] == 2 and "keyword only, so far" in result["note"]
    assert library.stats()["pending"]["vectors"] > 0
    assert not library.index()["partial"] and library.stats()["pending"] == {}


def test_without_the_model_search_is_by_keyword_and_says_so(library, home, user, model):
    shutil.copytree(model, copy := user / "model")
    library = Library(home, Settings(ocr=False, semantic_model=str(copy)))
    library.semantic(True)
    shutil.rmtree(copy)
    result = library.search("lentils")
    assert result["count"] == 1 and result["note"].startswith("Searched by keyword only. The model")
    assert "missing" in library.stats()["semantic"]["problem"]
    assert not library.index()["partial"]


@pytest.mark.parametrize("name", ["/no/such/folder", "not a name"])
def test_a_bad_model_setting_leaves_it_off(home, name):
    library = Library(home, Settings(semantic_model=name))
    with pytest.raises(RecallError, match="model"):
        library.semantic(True)
    assert library.stats()["semantic"] == {"enabled": False}


def test_another_model_has_its_own_vectors(library, home, user, model):
    library.semantic(True)
    shutil.copytree(model, user / "other")
    library = Library(home, Settings(ocr=False, semantic_model=str(user / "other")))
    assert "keyword only" in library.search("lentils")["note"]
    assert library.stats()["semantic"]["done"] == 0
    library.index()
    assert names(library, "car cover") == ["letter.txt"]


def test_the_slash_command_turns_it_on(host, library, model):
    host.settings["semantic_model"] = model
    host.slash("semantic on")
    eventually(lambda: host.call("search", query="car cover")["count"])


def test_the_model_is_never_loaded_in_the_calling_process(library, home, model):
    library.semantic(True)
    program = (
        "import sys; from hermes_recall.recall import Library, Settings;"
        f"library = Library(settings=Settings(semantic_model={model!r}));"
        "print(library.search('car cover')['count'], {'numpy', 'onnxruntime'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", program], text=True) == "1 set()\n"


def test_tokenizers_before_version_1_give_the_same_vectors(model, tmp_path):
    install = ["pip", "--quiet", "install", "--no-deps", "--target", tmp_path, "tokenizers<1"]
    subprocess.run([sys.executable, "-m", *install], check=True, env=PIP_VARIABLES)
    texts = [(text, ENGLISH) for text in (*FILES.values(), "Herds of quagga. " * 300)]
    program = (
        "import sys; sys.path[:0] = sys.argv[1:];"
        "import tokenizers; from hermes_recall.recall.semantic.encoder import embed;"
        f"print(tokenizers.__version__, embed({model!a}, {texts!a}))"
    )
    old, installed = (
        subprocess.check_output([sys.executable, "-c", program, *first], text=True).split(" ", 1)
        for first in ([tmp_path], [])
    )
    assert old[0].startswith("0.") and old[1] == installed[1]


def test_a_passage_is_read_to_its_end_through_a_table_of_figures(library, docs):
    figures = "\n".join(f"| {row},3{row}.5 | ({row}7.25) | {row}.1% |" for row in range(10, 35))
    write(docs / "ledger.txt", f"{figures}\nThe veterinarian vaccinated our puppy.")
    library.semantic(True)
    assert names(library, "dog injections") == ["ledger.txt"]


CHAPTERS = {
    "Heating": "The boiler in the cellar is serviced each autumn. Bleed the radiators afterwards.",
    "Garden": "Prune the roses in March, and keep the hedge below the height of the fence.",
    "Animals": "The veterinarian vaccinated the puppy against rabies and distemper.",
    "Refuse": "The bins are emptied on Tuesdays. Glass and cardboard are recycled separately.",
}


@pytest.fixture
def handbook(library, docs):
    chapters = (f"# {title}\n\n" + f"{text} " * 9 for title, text in CHAPTERS.items())
    write(docs / "handbook.md", "\n\n".join(chapters))
    library.index()
    return docs / "handbook.md"


def test_meaning_chooses_the_place_in_a_file_that_words_chose(library, handbook):
    library.semantic(True)
    hit = library.search("handbook: dog injections on Tuesdays")["results"][0]
    snippets = " ".join(place["snippet"] for place in (hit, *hit.get("more", ())))
    assert "puppy" in snippets and "bins" in snippets and "roses" not in snippets


def test_find_goes_by_meaning_where_the_words_are_missing(library, handbook):
    assert library.open(handbook, find="dog injections")["text"] == ""
    library.semantic(True)
    later = library.open(handbook, find="roses")["offset"]
    for offset in (0, later):
        found = library.open(handbook, find="dog injections", offset=offset)
        assert "puppy" in found["text"] and "bins" not in found["text"]
        assert "none of the words" in found["note"]


@pytest.mark.parametrize("find", ["puppy", '"dog injections"', "quantum chromodynamics", "K-9"])
def test_find_adds_nothing_to_words_found_whole_or_to_what_is_not_there(library, handbook, find):
    by_keyword = library.open(handbook, find=find)
    library.semantic(True)
    assert library.open(handbook, find=find) == by_keyword


@pytest.mark.parametrize("fault", ["missing", "broken"])
def test_find_is_by_keyword_when_the_model_fails(handbook, home, user, model, fault):
    shutil.copytree(model, copy := user / "model")
    library = Library(home, Settings(ocr=False, semantic_model=str(copy)))
    by_keyword = library.open(handbook, find="dog injections on Tuesdays")
    library.semantic(True)
    [weights] = copy.rglob("*.onnx")
    weights.unlink() if fault == "missing" else weights.write_text("not a model")
    assert library.open(handbook, find="dog injections on Tuesdays") == by_keyword
    assert "bins" in by_keyword["text"]


def test_a_single_turn_is_found_by_meaning(home, model):
    settings = Settings(ocr=False, memory=True, semantic_model=model)
    profile = Profile(home, settings, speaker=Speaker(session="s"))
    for name in ("soup.txt", "letter.txt", "notes.md"):
        record_turn(profile, Exchange("cli", FILES[name], "Noted."))
    library = Library(home, settings)
    library.semantic(True)
    library.index()
    with open_for_read(profile.data) as index:
        [transcript] = [
            f for f in index.catalog.all_files() if f.path.endswith(f"{today(profile)}.md")
        ]
        passages = index.documents.passages_from(transcript.document << PASSAGE_BITS)
        assert "The dentist said to floss and to come back in spring Noted" in map(
            vectors._text_to_embed, passages
        )
    hit = library.search("car cover")["results"][0]
    assert "automobile" in hit["snippet"] and "lentils" not in hit["snippet"]
    assert "turn" in hit and "Found by meaning" in hit["note"]


def test_memorys_hint_uses_meaning_only_if_it_comes_in_time(home, data, model, monkeypatch):
    settings = Settings(ocr=False, memory=True, semantic_model=model)
    facts = ["Keeps three hives and sells the honey.", "Collects stamps.", "Votes by post."]
    page = "".join(f"- {fact} (turn 2026-01-05-0a1b2c)\n" for fact in facts)
    write(data / "recall-notes/memory/Things.md", page)
    (library := Library(home, settings)).index()
    assert library.semantic(True)["waiting"] == 0
    service = service_for(Profile(home, settings, speaker=Speaker(session="s")))
    monkeypatch.setattr(hint, "MEANING_SECONDS", 0)
    assert service.hint("how are my bees?", "") is None
    monkeypatch.setattr(hint, "MEANING_SECONDS", 60)
    text = service.hint("how are my bees?", "").text
    assert "three hives" in text and "stamps" not in text
