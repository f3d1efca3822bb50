"""What a large index does with its commonest words and phrases, shown on a small one."""

import random

import pytest
from helpers import names
from hermes_recall.recall.search import batches, candidates, term_stats

FILLER = {f"many/{number}.txt": f"state of the union {number}" for number in range(30)}


@pytest.fixture(autouse=True)
def small_limits(monkeypatch):
    monkeypatch.setattr(candidates, "SAMPLE_SIZE", 10)
    monkeypatch.setattr(candidates, "SAMPLED_SHARE", 0)
    monkeypatch.setattr(candidates, "BUDGET_PER_TERM", 1)
    monkeypatch.setattr(candidates, "NARROW_SCOPE_DOCUMENTS", 3)
    monkeypatch.setattr(candidates, "MAX_PASSAGES_COUNTED", 35)
    monkeypatch.setattr(term_stats, "ESTIMATE_ABOVE_PASSAGES", 25)


def test_common_words_still_count_when_rare_ones_choose_the_candidates(indexed):
    files = {f"{number}.txt": f"common filler {number}" for number in range(20)}
    library = indexed(files | {"both.txt": "rare x common", "one.txt": "rare x y"})
    assert names(library, "rare common", limit=2) == ["both.txt", "one.txt"]
    assert library.search("rare common", limit=10)["count"] == 10


def test_among_common_words_only_those_in_a_row_are_found_first(indexed):
    files = {f"{number}.txt": f"not to go or be {number}" for number in range(30)}
    library = indexed(files | {"hamlet.txt": "To be, or not to be"})
    found = names(library, "to be or not to be")
    assert found[0] == "hamlet.txt" and len(found) == 8
    assert names(library, "to be or not", path="/7.txt") == ["7.txt"]


def test_a_common_phrase_is_required_and_a_rare_word_puts_its_file_first(indexed):
    far = "quagga\n\n" + "filler words " * 200 + "\n\nend of the tale"
    library = indexed(FILLER | {"far.txt": far, "without.txt": "quagga the of"})
    found = library.search('"of the" quagga')["results"]
    assert [hit["name"] for hit in found][:1] == ["far.txt"] and "[of the]" in found[0]["snippet"]
    assert len(found) == 8 and "without.txt" not in [hit["name"] for hit in found]


@pytest.mark.parametrize("files_with_phrase", [5, 20])
def test_a_common_word_beside_a_phrase_of_common_words_counts(indexed, files_with_phrase):
    files = {f"{number}.txt": f"union state x{number}" for number in range(files_with_phrase)}
    files |= {f"other {number}.txt": f"kernel {number}" for number in range(20)}
    library = indexed(FILLER | files | {"both.txt": "kernel; union state"})
    assert names(library, '"union state" kernel', limit=1) == ["both.txt"]


@pytest.mark.parametrize("query", ['"payment due" zebra', '"payment due" quagga -"old draft"'])
def test_a_common_phrase_is_found_when_a_rare_words_files_all_fail_it(indexed, query):
    files = {f"a{number}.txt": f"Payments due x{number}. zebra" for number in range(3)}
    files |= {f"b{number}.txt": f"Payment due x{number}. quagga old draft" for number in range(3)}
    library = indexed(files | {f"c{number}.txt": f"Payment due x{number}" for number in range(30)})
    assert len(names(library, query, limit=2)) == 2


def test_a_common_phrase_is_found_across_a_cut(indexed):
    library = indexed(FILLER | {"cut.txt": "word " * 150 + "quagga of\n\nthe " + "word " * 150})
    assert library.stats()["chunks"] == len(FILLER) + 2
    assert names(library, '"of the" quagga', limit=1) == ["cut.txt"]


def test_under_a_narrow_filter_it_counts_how_often_a_common_word_comes(indexed):
    files = {"few/passing.txt": "union and other things", "few/about.txt": "union " * 12}
    assert names(indexed(FILLER | files), "union", path="/few/") == ["about.txt", "passing.txt"]


def test_a_search_that_leaves_passages_unchecked_for_a_phrase_says_so(indexed, monkeypatch):
    library = indexed({f"{number}.txt": f"file x{number}" for number in range(200)})
    note = library.search('"filing"')["note"]
    assert note.startswith("No match") and "may be more" not in note
    monkeypatch.setattr(batches, "TIME_LIMIT_SECONDS", 0)
    for query in ('"filing"', "filing*", 'file -"file"'):
        note = library.search(query)["note"]
        assert "may be more" in note and "No match" not in note, query
    assert "may be more" not in library.search('"filing"', path="/7.txt")["note"]
    assert "note" not in library.search('"file"')


@pytest.mark.parametrize("filters", [{}, {"ext": "txt"}])
def test_what_a_sample_missed_is_found_when_all_of_it_fails(indexed, filters):
    indexed({"first.txt": "union filing", "second.txt": "union files"})
    library = indexed({f"draft {n}.txt": f"union files; the old x{n}" for n in range(60)})
    for query in ("union -draft", 'union -"the old"', '"union" -draft', "unio* -draft"):
        assert sorted(names(library, query, **filters)) == ["first.txt", "second.txt"], query
    for query in ('"filing"', '"union" "filing"', '"union filing"', "filin*"):
        assert names(library, query, **filters) == ["first.txt"], query


def test_common_words_that_never_meet_inside_a_filter_are_each_found(indexed):
    files = {f"all/{number}.txt": f"oak elm x{number}" for number in range(40)}
    files |= {
        f"some/{number}.txt": word for number, word in enumerate(["oak", "elm", "ash", "fir"])
    }
    assert sorted(names(indexed(files), "oak elm", path="/some/")) == ["0.txt", "1.txt"]


def test_a_common_prefix_is_found_inside_a_narrow_filter(indexed):
    files = {f"{number}.txt": f"configuration {number}" for number in range(40)}
    library = indexed(files | {"few/a.txt": "configurable", "few/b.txt": "other"})
    assert names(library, "config*", path="/few/") == ["a.txt"]


def test_any_mix_of_phrases_words_and_filters_gives_as_many_files_as_fit(indexed):
    generator, words = random.Random(1), ["oak", "elm", "ash", "fir"]
    files = {
        f"{generator.choice(['wide'] * 12 + ['some'] * 2 + ['few'])}/{number}.txt": " ".join(
            [*generator.choices(words, [9, 6, 3, 1], k=5), f"x{number}"]
        )
        for number in range(60)
    }
    library = indexed(files)
    for _ in range(150):
        phrase = " ".join(generator.choices(words, k=generator.randint(1, 3)))
        beside = generator.choice(["", "x7", *words])
        folder = generator.choice(["", "wide/", "some/", "few/"])
        fitting = {
            path.partition("/")[2]
            for path, text in files.items()
            if phrase in text and path.startswith(folder)
        }
        found = names(library, f'"{phrase}" {beside}', path=folder and f"/{folder}", limit=4)
        assert fitting >= set(found) and len(found) == min(len(fitting), 4), (
            phrase,
            beside,
            folder,
        )


def test_a_common_phrase_can_be_excluded_also_across_a_cut_and_in_a_name(indexed):
    cut = "word " * 150 + "quagga of\n\nthe " + "word " * 150
    others = {"cut.txt": cut, "of the.txt": "quagga", "in.txt": "quagga of the plains"}
    library = indexed(FILLER | others | {"kept.txt": "the quagga of old"})
    assert names(library, 'quagga -"of the"') == ["kept.txt"]
    assert library.search('union -"of the"')["note"].startswith("No match")


def test_a_stop_word_or_a_prefix_that_is_nearly_everywhere_weighs_less_than_a_rare_one(indexed):
    library = indexed(FILLER | {"rare.txt": "whom quagga"})
    assert names(library, "the whom", limit=1) == ["rare.txt"]
    assert names(library, "un* qua*", limit=1) == ["rare.txt"]


def test_a_stop_word_that_is_only_estimated_counts_for_about_as_much(indexed, monkeypatch):
    files = {f"{n}.txt": f"it {'will' if n % 4 == 0 else 'was'} be x{n}" for n in range(160)}
    library = indexed(files | {"Will.txt": "I leave all to my niece"})
    estimated = library.search("will", limit=1)["results"][0]
    monkeypatch.setattr(term_stats, "ESTIMATE_ABOVE_PASSAGES", 1000)
    counted = library.search("will", limit=1)["results"][0]
    assert estimated["name"] == counted["name"] == "Will.txt"
    assert estimated["score"] == pytest.approx(counted["score"], rel=0.25)


@pytest.mark.parametrize("query", ["payment", "payment received", '"payment received"', "paym*"])
@pytest.mark.parametrize("filters", [{}, {"ext": "txt"}])
def test_huge_files_do_not_fill_a_sample_by_themselves(indexed, query, filters):
    indexed({f"{number}.txt": f"payment received x{number}" for number in range(20)})
    library = indexed({f"ledger {n}.txt": f"payment received {n}\n" * 3000 for n in range(2)})
    assert len(names(library, query, **filters)) == 8


def test_a_huge_prefix_is_sampled_by_its_commonest_word_and_still_finds_the_rest(
    indexed, monkeypatch
):
    monkeypatch.setattr(term_stats, "HUGE_PREFIX_PASSAGES", 30)
    monkeypatch.setattr(term_stats, "HUGE_PREFIX_TERMS", 1)
    files = {"common.txt": "quagga state", "rare.txt": "quagga stable", "none.txt": "quagga zebra"}
    library = indexed(FILLER | files | {f"few/{n}.txt": f"stair x{n}" for n in range(5)})
    found = library.search("quagga sta*", limit=3, explain=True)["results"]
    beside = {hit["name"] for hit in found if "adjacent words" in hit["explain"]}
    assert beside == {"common.txt", "rare.txt"}
    assert ["[state]" in hit["snippet"] for hit in library.search("sta*")["results"]] == [True] * 8
    assert len(names(library, "sta*", path="/few/")) == 5
    assert names(library, "sta*", path="/rare") == ["rare.txt"]
    assert names(library, "quagga -sta*") == ["none.txt"]


def test_a_sample_passes_over_the_files_that_are_filtered_out_or_excluded(indexed):
    files = {f"kept/{number}.txt": f"union x{number}" for number in range(5)}
    files |= {f"gone/{number}.txt": f"union state x{number}" for number in range(40)}
    library, kept = indexed(files), [f"{number}.txt" for number in range(5)]
    for found in (
        library.search("union -state", limit=5),
        library.search("union", path="/kept/", limit=5),
        library.search("union -state", ext="txt", limit=5),
    ):
        assert sorted(hit["name"] for hit in found["results"]) == kept
        assert all("kept" in hit["path"] for hit in found["results"])


def test_an_english_word_that_is_a_stop_word_elsewhere_still_counts(indexed):
    library = indexed(
        {
            "a.txt": "Your insurance: the insurance of the home, and what that insurance covers.",
            "b.txt": "This is the schedule of the insurance for your car, with the dates of cover.",
            "c.txt": "Le loyer est dû le premier du mois, car il est payable dans les délais.",
        }
    )
    assert library.search("car insurance")["results"][0]["name"] == "b.txt"
