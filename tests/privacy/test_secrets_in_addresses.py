import pytest
from hermes_recall.recall.privacy.masking.mask import mask

SECRET = "9fK2xQ7b" + "Lm4Zr8Tw1"


@pytest.mark.parametrize(
    "line",
    [
        "Open <https://anna:{}@files.example/a>",
        "Open <https://a.example/view?id=7&access_token={}&lang=en>.",
        "Open <https://a.example/cb#id_token={}>",
        "Join <https://us02.zoom.example/j/8123456789?pwd={}>",
        "Get <https://b.s3.example/a.pdf?X-Amz-Expires=600&X-Amz-Signature={}>",
        "Get <https://b.blob.example/a.pdf?sv=2022-11-02&sig={}>",
        "Go to https://a.example/account/reset-password/{}/ today",
        "Go <https://a.example/auth/magic?t={}>",
        "Go <https://a.example/__/action?mode=resetPassword&oobCode={}>",
        "Go <https://r.example/?to=https%3A%2F%2Fa.example%2F%3Ftoken%3D{}%26a%3D1>",
        "Reset your password <https://click.example/ls/click?upn={}>",
        "To sign in, click here <https://click.example/c/{}>",
        "Password <https://bank.example/>: {}",
    ],
)
def test_a_secret_in_an_address_is_masked_and_the_rest_stays(line):
    assert mask(line.format(SECRET)) == line.format("[masked]")


@pytest.mark.parametrize(
    "line",
    [
        f"Pay <https://invoice.stripe.example/i/acct_1Hq2/live_{SECRET}?s=ap>",
        f"Sign in and pay <https://click.example/c/{SECRET}>",
        "Track <https://www.ups.example/track?loc=en_GB&tracknum=1Z999AA10123456784>",
        f"The minutes <https://docs.example/document/d/{SECRET}/edit>",
        "Forgot your password? <https://a.example/account/forgot-password>",
        "Change your password <https://a.example/help/how-to-change-it-in-2025>",
        "Password: <https://a.example/help>",
        f"The key <https://shop.example/item/{SECRET}> is brass.",
        f"Next <https://api.example/list?pageToken={SECRET}>",
        "Call https://api.example/v1?api_key=${KEY} or https://a.example/?token=",
    ],
)
def test_a_payment_or_tracking_link_still_works(line):
    assert mask(line) == line
