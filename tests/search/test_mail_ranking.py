"""Mail is ranked by who wrote to whom, and by which message said something first."""

import pytest
from helpers import first, names
from messages import ANNA, BEN, CARA, message

SAID = "The scaffolding permit costs 480 pounds.\nWe can begin once it has come from the council."
LONG = "\n".join(f"Item {n} on the list is timber, felt, nails and lead." for n in range(12))
SIGNATURE = "Okafor Roofing\nScaffolding permit specialists"


def test_the_direction_asked_for_comes_first(indexed):
    people = {"anna": ANNA, "ben": BEN, "cara": CARA}
    library = indexed(
        {
            f"{number}.eml": message(people[a], people[b], "Roof", f"Dear {b}, the roof.\n{a}")
            for number, (a, b) in enumerate((a, b) for a in people for b in people if a != b)
        }
    )
    for query, expected in {
        "email from Anna to Ben about the roof": "0.eml",
        "email from Ben Okafor to Anna Muller about the roof": "2.eml",
        "mail to anna@example.org from cara about roof": "4.eml",
        "what did Ben write to Cara about the roof?": "3.eml",
        "Cara's email to Ben about the roof": "5.eml",
        "the message that Anna sent Cara about the roof": "1.eml",
    }.items():
        hit = first(library, query, explain=True)
        assert hit["name"] == expected and hit["explain"]["direction"] > 0, query


def test_the_topic_chooses_among_a_senders_mail(indexed):
    files = {f"{n}.eml": message(BEN, ANNA, "Hello", f"Ben Okafor here, {n}.") for n in range(30)}
    files |= {f"c{n}.eml": message(CARA, ANNA, "Gutter", f"Gutter {n}, Ben.") for n in range(300)}
    files["wanted.eml"] = message(BEN, ANNA, "List", f"{LONG}\n{LONG}\n{LONG}\nAnd a gutter.")
    assert first(indexed(files), "email from Ben Okafor about the gutter")["name"] == "wanted.eml"


@pytest.mark.parametrize(
    ("body", "html"),
    [
        ("Thanks.\n\nOn 1 March, Ben wrote:\n> " + SAID.replace("\n", "\n> "), False),
        (f"Thanks.\n\n-----Original Message-----\n{SAID}", False),
        (f"Danke.\n\nVon: Ben\nGesendet: 1. März 2025\n\n{SAID}", False),
        (f"<p>Thanks.</p><div>On 1 March, Ben wrote:</div><blockquote>{SAID}</blockquote>", True),
        (f"Thanks.\n-- \n{SIGNATURE}", False),
        (f"Thanks.\n\nKind regards,\n{SIGNATURE}", False),
    ],
)
def test_what_is_repeated_ranks_below_where_it_was_said(indexed, body, html):
    library = indexed(
        {
            "1.eml": message(ANNA, BEN, "Re: Roof", body, day=2, html=html),
            "2.eml": message(BEN, ANNA, "Roof", f"{LONG}\n{SAID}"),
        }
    )
    assert names(library, "scaffolding permit") == ["2.eml", "1.eml"]
    assert names(library, "email from Anna about the scaffolding permit") == ["1.eml", "2.eml"]


def test_an_answer_between_quotations_is_the_messages_own(indexed):
    body = "On 1 March, Ben wrote:\n> Which colour?\nSlate grey.\n> When?\nIn May."
    library = indexed({"1.eml": message(ANNA, BEN, "Re: Roof", body)})
    assert "quoted" not in first(library, "slate grey", explain=True)["explain"]
    assert first(library, "colour", explain=True)["explain"]["quoted"] < 0


def test_a_long_thread_does_not_crowd_out_its_first_message(indexed):
    quoted = "> " + SAID.replace("\n", "\n> ")
    files = {
        f"{n}.eml": message(
            ANNA, BEN, "Re: Roof", f"Yes {n}.\n{quoted}\n{quoted}", References="<0@x>"
        )
        for n in range(1, 60)
    }
    files["0.eml"] = message(BEN, ANNA, "Roof", f"{LONG}\n{SAID}", Message_ID="<0@x>")
    assert first(indexed(files), "scaffolding permit")["name"] == "0.eml"
