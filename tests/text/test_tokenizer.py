"""Tokens, their terms, and the splitting of text into passages."""

import random

import pytest
from hermes_recall.recall.text.number_terms import number_terms
from hermes_recall.recall.text.passages import split_text
from hermes_recall.recall.text.tokenizer import (
    exact_tokens,
    extra_tokens,
    name_terms,
    spaced_amounts,
    terms,
    token_terms,
    tokenize,
)

PIECES = [*"ab ZÉß.,-'’\n\t19合同。ไทยｶ\u0301\xa0\u2003\x1c😀", "  ", "\n\n", "4,120.00", "'s"]


def random_texts(count=300):
    generator = random.Random(7)
    return ["".join(generator.choices(PIECES, k=generator.randrange(400))) for _ in range(count)]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Invoices INVOICE invoiced", "invoic invoic invoic"),
        ("Café cafe\u0301 Łódź Straße ﬁle Ａ１", "cafe cafe lodz strass file a1"),
        ("Acme's O’Brien", "acm o brien obrien"),
        ("v2.10.4, 2.10.4.", "2.10.4 2.10.4"),
        ("4,120.00 4120 1,2,3", "4120 4120 1 2 3"),
        ("租赁合同PDF", "租赁 赁合 合同 同 pdf"),
        ("soft\xadware", "softwar"),
    ],
)
def test_spellings_of_a_word_give_one_term(text, expected):
    assert " ".join(terms(text)).split() == expected.split()


def test_the_cached_terms_of_runs_equal_the_terms_of_their_tokens():
    for text in random_texts():
        for language in ("english", "german"):
            expected = [
                term for token in tokenize(text) for term in token_terms(language)[token.text][:1]
            ]
            assert terms(text, language).main.split() == expected


def test_a_text_has_the_terms_of_each_word_in_it():
    generator = random.Random(3)
    pieces = [*"aoD'ʼ--__//..,+#019`é１“—。 \xa0\u202f", "wi", "Fi", "the", "INV", "4471", "000"]
    pieces += ["km", "mietvertrag"]
    for _ in range(6000):
        text = "".join(generator.choices(pieces, k=generator.randint(1, 7)))
        of_token = token_terms(language := generator.choice(["english", "german"]))
        found = (*tokenize(text), *extra_tokens(text.replace("１", "1")), *spaced_amounts(text))
        expected = [term for token in found for term in of_token[token.text]]
        extra = terms(text, language).extra.split()
        expected += [
            term for term, _, _ in number_terms(text) if extra.count(term) > expected.count(term)
        ]
        assert sorted(" ".join(terms(text, language)).split()) == sorted(expected), text
        assert exact_tokens(text) == [
            exact for w in tokenize(text) for exact in exact_tokens(w.text)
        ]


@pytest.mark.parametrize(
    ("text", "extra"),
    [
        ("Wi-Fi", "wifi"), ("a_b_2", "ab2"), ("d’été", "dete"), ("USD500", "usd 500"),
        ("30km", "30 km"), ("well-known", ""), ("a/b.c", ""),
    ],
)  # fmt: skip
def test_codes_and_short_pairs_have_extra_terms(text, extra):
    assert terms(text).extra == terms(extra).main


def test_names_break_at_case_digits_and_underscores():
    assert {"acm", "invoic", "2026", "final"} <= set(
        name_terms("AcmeInvoice2026_final.pdf").split()
    )


def test_passages_join_to_give_the_text_and_keep_to_their_size():
    for text in random_texts():
        pieces = list(split_text(text, 100))
        assert "".join(pieces) == text
        assert all(0 < len(piece) <= 100 for piece in pieces)


def test_a_split_prefers_a_paragraph_to_a_sentence():
    paragraph = "One two three. " * 4 + "End.\n\n"
    assert list(split_text(paragraph * 3, 100)) == [paragraph] * 3
