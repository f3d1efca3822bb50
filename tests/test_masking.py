import pytest
from helpers import first, names, stored_bytes, write
from hermes_recall.recall.text.masking import mask

# Put together here, so that this file holds nothing that looks like a key.
RANDOM = "a1B2c3D4e5F6g7H8i9J0" * 2
BEGIN, END = (f"-----{word} OPENSSH PRIVATE" + " KEY-----" for word in ("BEGIN", "END"))


@pytest.mark.parametrize(
    "key",
    [
        *(prefix + RANDOM for prefix in ["sk-", "sk-ant-api03-", "sk_live_", "ghp_", "glpat-"]),
        *(prefix + RANDOM for prefix in ["xoxb-", "AIza", "hf_", "github_pat_", "npm_"]),
        "AKIA" + "ABCDEFGH12345678",
        f"eyJ{RANDOM}.eyJ{RANDOM}.{RANDOM}",
    ],
)
def test_a_key_of_a_known_shape_is_masked_wherever_it_stands(key):
    assert mask(f"Use ({key}) for staging.") == "Use ([masked]) for staging."


@pytest.mark.parametrize(
    ("text", "masked"),
    [
        ("password: hunter22", "password: [masked]"),
        ("Wifi Password: swordfish\nNext", "Wifi Password: [masked]\nNext"),
        ("the password is Tr0ub4dor.", "the password is [masked]."),
        ('"db_password": "open sesame",', '"db_password": "[masked]",'),
        ("Password | hunter22", "Password | [masked]"),
        (f"AWS_SECRET_ACCESS_KEY={RANDOM}", "AWS_SECRET_ACCESS_KEY=[masked]"),
        (f"İİ **API key:** {RANDOM}", "İİ **API key:** [masked]"),
        (f"Your API key:\n\n```\n{RANDOM}\n```", "Your API key:\n\n```\n[masked]\n```"),
        (f"My key for the weather site is {RANDOM}.", "My key for the weather site is [masked]."),
        (f"aws_secret_access_key {RANDOM}", "aws_secret_access_key [masked]"),
        ("Your password is:\nTr0ub4dor&3\nThanks", "Your password is:\n[masked]\nThanks"),
        ("<password>Tr0ub4dor</password>", "<password>[masked]</password>"),
        ("mysql --password sesame -h db", "mysql --password [masked] -h db"),
        ("Password: correct horse battery", "Password: [masked]"),
        (
            "Password for the safe: Sunshine (change it)",
            "Password for the safe: [masked] (change it)",
        ),
        (
            "site | user | password\nBank | me | sesame\n\nShop | hunter22\nThe end.",
            "site | user | password\nBank | me | [masked]\n\nShop | [masked]\nThe end.",
        ),
        ("a | b | password | c\nx | | sesame", "a | b | password | c\nx | | [masked]"),
        ("Service | API key\nMaps | abc123", "Service | API key\nMaps | [masked]"),
        (f"> {BEGIN}\n> {RANDOM}\nBye", "> [masked]\n\nBye"),
        ("postgres://app:s3cr3t@db/x", "postgres://app:[masked]@db/x"),
        (f"Authorization: Bearer {RANDOM}", "Authorization: Bearer [masked]"),
    ],
)
def test_a_labelled_value_is_masked_and_its_label_kept(text, masked):
    assert mask(text) == masked


@pytest.mark.parametrize(
    "text",
    [
        "Key: deliverables for the quarter",
        "Your password is required to sign in.",
        "password = getpass()",
        "Name | Password | Notes",
        "task-management-and-scheduling-overview",
        "IBAN GB29NWBK60161331926819, invoice INV-4471",
        "Password: required",
        "Your password is 8-20 characters long",
        "Reset your password: https://example.org/reset",
        "Key details\nIBAN GB29NWBK60161331926819",
        "The secret: patience",
        "https://example.org:8080/a@b",
    ],
)
def test_ordinary_text_is_left_alone(text):
    assert mask(text) == text


@pytest.mark.parametrize(
    "block",
    [
        f"{BEGIN}\n{RANDOM}\n{RANDOM}\n{END}",
        f"{BEGIN}\n{RANDOM}\n{RANDOM}\n{RANDOM}",
        f"{RANDOM}\n{RANDOM}\nAb==\n{END}",
    ],
    ids=["whole", "first half", "second half"],
)
def test_a_private_key_is_masked_and_the_lines_keep_their_numbers(block):
    assert mask(f"before\n{block}\nafter it") == "before\n[masked]\n\n\n\nafter it"


@pytest.mark.parametrize(
    "parts",
    [
        ("whsec_", "a1" * 12, "/rk_", "test_", "B2" * 9),
        ("pypi-", "Ag", "a1" * 15, "_ya29", ".", "B2" * 11),
        ("shpat_", "a1" * 16, "AGE-", "SECRET-KEY-", "B2" * 12),
    ],
)
def test_keys_that_run_into_each_other_are_both_masked(parts):
    assert mask("".join(parts)).replace("[masked]", "") == ""


def test_a_key_joined_to_a_bearer_token_does_not_hide_the_next_one():
    text = "Bearer " + "a1" * 10 + "ésk-" + "B2" * 12 + ".Bearer " + "c3" * 10
    assert mask(text) == "Bearer [masked][masked].Bearer [masked]"


@pytest.mark.parametrize("before", ["", "İİİ ", "中文 😀 ", "ß "])
@pytest.mark.parametrize("label", ["PASSWORD", "Contraseña", "CONTRASEÑA"])
def test_a_label_is_found_in_any_case_and_after_any_script(before, label):
    assert mask(f"{before}{label}: hunter2") == f"{before}{label}: [masked]"


def test_keys_are_neither_stored_nor_returned(library, docs, data):
    key = "ghp_" + RANDOM
    notes = write(docs / "deploy.md", f"# Deploy with {key}\n\nThe quagga uses {key} daily.")
    assert key not in str(library.open(notes))
    library.index(docs)
    assert first(library, "quagga")["where"] == "section Deploy with [masked]"
    assert key not in str([library.search("quagga"), library.open(notes, find="quagga")])
    assert names(library, RANDOM) == []
    assert RANDOM.lower().encode() not in stored_bytes(data).lower()


@pytest.mark.parametrize("piece", ["?key=1&v=a,", "sk-", "eyJ-", "password:", "|password", RANDOM])
def test_a_long_run_that_holds_no_key_is_got_through(piece):
    # A pattern that scans the rest of the run from each piece would take hours here.
    assert mask(f"PRIVATE KEY {piece * 30_000}").startswith("PRIVATE KEY ")
