"""General knowledge and talk about code bring no hint, though a document has their words."""

import pytest
from helpers import write


@pytest.mark.parametrize(
    ("message", "speaks"),
    [
        ("what is a tenancy agreement in general?", False),
        ("how does a tenancy agreement end?", False),
        ("what does an insurance policy usually cover?", False),
        ("what does insurance usually cover?", False),
        ("what does policy excess mean?", False),
        ("return the policy object from this method", False),
        ("why is the policy excess null in this class?", False),
        ("my insurance policy parser throws on the excess", False),
        ("why is my policy class failing the test?", False),
        ("my insurance policy function keeps crashing, why?", False),
        ("does my insurance policy cover failing the test?", True),
        ("how does my tenancy agreement end?", True),
        ("what does the insurance policy cover in general?", True),
        ("what does excess mean in my policy?", True),
        ("general tenancy agreement", True),
        ("is there a tenancy agreement for the flat?", True),
        ("which payment method is in my insurance policy?", True),
        ("when must I return the keys under the tenancy agreement?", True),
    ],
)
def test_only_a_question_about_the_papers_themselves_brings_one(host, docs, message, speaks):
    tenancy = "Tenancy agreement for the flat. In general, return the keys when it ends."
    policy = "Insurance policy. We usually cover any object. Excess means 300. Payment method: card"
    write(docs / "tenancy agreement.txt", tenancy)
    write(docs / "policy.txt", f"{policy}. Return this form.")
    host.call("index", path=str(docs))
    assert bool(host.before_turn(message)) == speaks
