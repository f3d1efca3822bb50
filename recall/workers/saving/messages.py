"""The reply to a request to save a member. Hermes's process imports only this module."""

from typing import NamedTuple

# Failures, besides the reasons for which a file cannot be read. The detail of each is a sentence.
NO_MEMBER, REFUSED, NOT_SAVED = "no_member", "refused", "not_saved"


class Saved(NamedTuple):
    """The copy that was made, or why there is none."""

    where: str = ""
    name: str = ""  # in the folder that the request gave
    has_secret: bool = False  # whether its text has something that is masked
    failure: str = ""
    detail: str = ""
    data: bytes = b""  # in place of a copy, if the request gave no folder
    # Of the message that it came from, if the file is mail.
    title: str = ""
    sender: str = ""
    date: str = ""
