"""Hints for pages whose answer is in their front matter."""

import pytest

FILM = """---
category:
  - "[[Movies]]"
cover: https://example.org/{padding}.jpg
genre: ["[[Sci-fi]]", Noir]
director:
  - "[[People/Ridley Scott|Ridley Scott]]"
cast:
  - "[[Harrison Ford]]"
  - "[[Rutger Hauer]]"
music_composer: Vangelis
rating: 7
year: 1982
empty:
---
""".replace("{padding}", "poster/" * 40)
PAGES = {
    "Films/Blade Runner.md": FILM,
    "Films/The Thing (1982).md": "---\ndirectedBy: John Carpenter\n---\n# Review\nTense.\n",
    "Films/Amélie.md": "---\nJahr: 2001\nRegisseur: Jeunet\n---\nSehr schön.",
    "Books/Dune.md": "---\nauthor: Frank Herbert\npublisher: Chilton\n---\nA long read.\n",
    "People/ak.md": "---\naliases: [Anna]\nbirthday: 1990-04-02\nphone: 555 0142\n---\n",
    "Boiler.md": "---\ndate: 2024-01-05\n---\nIt is in the loft.\n",
    "raw/Alien.md": "---\ndirector: Ridley Scott\n---\n",
}
ANSWERS = {
    "who directed Blade Runner?": "director: Ridley Scott",
    "Who is the director of blade runner": "director: Ridley Scott",
    "who starred in the movie Blade Runner?": "cast: Harrison Ford, Rutger Hauer",
    "who composed the music for Blade Runner?": "music_composer: Vangelis",
    "how did I rate Blade Runner?": "rating: 7",
    "when did Blade Runner come out?": "year: 1982",
    "what genres is Blade Runner?": "genre: Sci-fi, Noir",
    "who directed The Thing?": "directedBy: John Carpenter",
    "who wrote Dune?": "author: Frank Herbert",
    "who published Dune?": "publisher: Chilton",
    "when was Anna born?": "birthday: 1990-04-02",
    "what is Anna's phone number?": "phone: 555 0142",
    "Blade Runner director": "director: Ridley Scott",
    "I saw it last night. Who directed Blade Runner? I forget.": "director: Ridley Scott",
    "tell me about Blade Runner": "category: Movies; genre: Sci-fi, Noir; director: Ridley",
    "wer war der Regisseur von Amélie?": "Regisseur: Jeunet",
    "which film has Rutger Hauer and Harrison Ford?": "cast: Harrison Ford, Rutger Hauer",
}


def test_the_property_that_is_asked_for_comes_first(pages):
    agent = pages(PAGES)
    hints = {question: agent.before_turn(question, question) for question in ANSWERS}
    assert {q: hint for q, hint in hints.items() if f"properties): {ANSWERS[q]}" not in hint} == {}
    opened = agent.call("open", path="Blade Runner", where="line 1, properties")
    assert "director:" in opened["text"]


def test_a_name_or_a_key_alone_brings_no_properties(pages):
    agent = pages(PAGES)
    for question in (
        "who directed Casablanca?",
        "who directed Alien?",
        "how does a sand dune form?",
        "when is the boiler serviced?",
        "who wrote Dune 2?",
        "Anna sends her love",
    ):
        assert "properties" not in agent.before_turn(question, question), question


@pytest.mark.parametrize("setting", ["quiet_paths", "excludes"])
def test_properties_that_are_kept_back_stay_so(pages, setting):
    agent = pages(PAGES)
    assert "Herbert" in agent.before_turn("who wrote Dune?")
    agent.settings[setting] = ["Books"]
    assert agent.before_turn("who wrote Dune?", "other") == ""


def test_long_front_matter_still_shows_each_answer_once(pages):
    filler = "".join(f"field{number}: some long value of no interest\n" for number in range(90))
    agent = pages({"Heat.md": f"---\nyear: 1995\n{filler}director: Michael Mann\n---\n"})
    assert "director: Michael Mann" in agent.before_turn("who directed Heat?")
    assert agent.before_turn("who directed Heat?") == ""
    assert "year: 1995" in agent.before_turn("what year is Heat from?")
