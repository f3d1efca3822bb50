"""Secrets stay masked when a reader puts bars and marks among their words."""

import pytest
from hermes_recall.recall.privacy.masking.mask import mask
from placed_pdf import lines_of, put, width

RANDOM = "k29dk3m5" + "n7p1q9r2s4t6a8f3"
KEY_LINE = "MIIEvQIBADANBgkq" * 4
ARMOUR = "-----BEGIN PRIVATE"


@pytest.mark.parametrize(
    ("before", "secret"),
    [
        ("Your password has been reset to", "Gr4pe!Soda77"),
        ("The code for the front door is", "5190"),
        ("api_key =", RANDOM),
        ("Here is the token for the server:", RANDOM),
        ("Authorization: Bearer", RANDOM),
        ("Mot de passe :", "Bienvenue1"),
        ("Network security key:", "correcthorse"),
        ("CVV:", "737"),
        ("Passphrase:", "violet mango thunder"),
        ("Backup codes:", "4821 9034, 7712 0458"),
    ],
)
def test_a_wide_gap_anywhere_on_a_printed_line_lets_no_secret_out(before, secret):
    words = f"{before} {secret}".split()
    for cut in range(1, len(words)):
        left, right = " ".join(words[:cut]), " ".join(words[cut:])
        [line] = lines_of(put(50, 100, left) + put(110 + width(left), 100, right))
        masked = mask(line)
        assert [w for w in masked.split() if w not in ("|", "[masked]")] == before.split()
        assert masked.count("|") == line.count("|")


@pytest.mark.parametrize(
    "case",
    [
        '"password": |  | "⟦Bl4ckBird!31⟧" }',
        "DB_PASSWORD | = ⟦Zx81spectrum!q⟧",
        "Password^1: ⟦marmite⟧",
        "Password^1 | ⟦marmite⟧",
        "~~Password~~ | ⟦marmite⟧",
        "PIN: ~~⟦4821⟧~~",
        "Password: ☒ ⟦hunter22⟧",
        "Password: | ⟦h | u | n | t | e | r | 2⟧",
        "Password: | ⟦marmite⟧ | Bank of Scotland",
        "Account | 12345678\nPIN | ⟦4821⟧",
        "Wifi | Password: ⟦marmite⟧ Bins go out on Monday.",
        "Recovery codes:\n⟦a81f-c02e⟧ | ⟦77bd-e913⟧\n⟦5c0a-bbfe⟧ | ⟦1234-abcd⟧\nKeep them",
        f"Key | ⟦{ARMOUR}⟧ | ⟦KEY-----⟧\nof the | ⟦{KEY_LINE}⟧\nserver | ⟦{KEY_LINE}⟧",
        "Your password is | We open at nine\n⟦Gr4pe!Soda77⟧ | on weekdays",
        "Username: | Password:\nadmin | ⟦marmite⟧",
        "Username: | ann | Password: | ⟦R3dFox!2291⟧\nHost: | nas.local | Port: | 22",
        "Site | User | Password\nBank | jo | ⟦Gr33n!Horse (the old one)⟧",
        "Site | User | Password\nBank | of Leeds | jo | ⟦Gr33n!Horse⟧",
        "Site | User |  | Password\nBank | jo | ⟦marmite⟧",
        "Site Username Password\nBank | jo | ⟦Gr33n!Horse⟧\nShop | jo | ⟦marmite⟧",
        "Site Bank | Username jo | Password ⟦Gr33n!Horse⟧\nShop | jo | ⟦Blu3Whale#7⟧",
        "⟦Shalom613⟧ :סיסמה",
        "Password: | sent | by | text | message",
        "Subject | Ref\nNew starter | HD204980\nEmail password | HD204981",
    ],
)
def test_the_secret_in_a_layout_is_masked_and_nothing_else(case):
    first, *rest = case.split("⟦")
    expected = first + "".join("[masked]" + part.partition("⟧")[2] for part in rest)
    assert mask(case.replace("⟦", "").replace("⟧", "")) == expected == mask(expected)
