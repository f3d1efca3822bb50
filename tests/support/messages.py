"""Writes mail messages for tests."""

from email.message import EmailMessage

ANNA = "Anna Müller <anna@example.org>"
BEN = '"Okafor, Ben" <ben@builders.example>'
CARA = "Cara Diaz <cara@example.net>"


def message(sender, to, subject, body, *, day=1, html=False, **headers):
    """The bytes of a message of March 2025. `Message_ID` is the header Message-ID."""
    mail = EmailMessage()
    mail["From"], mail["To"], mail["Subject"] = sender, to, subject
    mail["Date"] = f"{day} Mar 2025 09:00:00 +0000"
    for name, value in headers.items():
        mail[name.replace("_", "-")] = value
    mail.set_content(body, subtype="html" if html else "plain")
    return bytes(mail)
