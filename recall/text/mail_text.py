"""Tells what a message says itself from what it repeats: quoted history and its signature."""

import re

_REPLY = re.compile(r"\s*(?:\[[^]]*\]\s*)?(?:re|aw|sv|antw|fwd?|wg|tr|rv)(?:\[\d+\])? ?:", re.I)
_QUOTED_LINE = re.compile(r"^[ \t]*[A-Z]{0,3}>.*\n?", re.MULTILINE)
# "On Monday, Anna wrote:", which may be wrapped. It may have the sender's name last.
_ATTRIBUTION = re.compile(
    r"^(?:(?:On|Am|Le|El|Il|Op|Em) .{0,200}\n)?.{0,200}"
    r"\b(?:wrote|writes|schrieb|écrit|escribió|ha scritto|schreef|escreveu)\b.{0,100}: *$",
    re.MULTILINE,
)
_FROM = r"\*?(?:From|Von|De|Da|Van|Från|Fra) ?:"
_SENT = r"\*?(?:Sent|Date|To|Gesendet|Datum|Envoyé|Enviado(?: el)?|Inviato|Verzonden|Skickat) ?:"
# All that follows one of these is history or a signature.
_END = re.compile(
    r"^(?:-- ?$|_{20,} *$|Sent from my .{0,40}$"
    r"|-{2,} ?(?:Original|Forwarded|Ursprüngliche|Weitergeleitete|Message d'origine|Mensaje)\b"
    rf"|Begin forwarded message:|{_FROM}.{{0,300}}\n+{_SENT}"
    r"|(?:(?:(?:kind|best|warm) )?regards|best(?: wishes)?|(?:yours )?sincerely|cheers"
    r"|mit freundlichen grüßen|viele grüße|cordialement|saludos),? *$(?=[\s\S]{0,500}\Z))",
    re.MULTILINE | re.IGNORECASE,
)


def is_reply(subject: str) -> bool:
    """Whether the subject is taken over from an earlier message."""
    return bool(_REPLY.match(subject))


def own_text(body: str) -> str:
    """A message's body without its quotations and its signature."""
    # Where the quoted lines are marked, answers may stand between them. HTML marks none.
    last_marked = max((line.end() for line in _QUOTED_LINE.finditer(body)), default=0)
    for attribution in _ATTRIBUTION.finditer(body, last_marked):
        if re.search(r"[\d@]", attribution[0]):
            body = body[: attribution.start()]
            break
    body = _QUOTED_LINE.sub("", _ATTRIBUTION.sub("", body))
    for _ in range(2):  # a closing counts only near the end, which it is once history is cut
        body = body[: end.start()] if (end := _END.search(body)) else body
    return body
