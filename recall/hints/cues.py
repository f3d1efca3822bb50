"""Finds the cues in a chat message: wording, such as "my lease", that shows what it is about."""

import re
from typing import NamedTuple

from .code_talk import is_about_code, sources_in

_DOCUMENT_NOUNS = (
    r"agreement|attachment|bill|booking|budget|certificate|contract|cv|deck|doc|document|draft"
    r"|e-?mail|expenses|file|form|handbook|insurance|invoice|itinerary|lease|letter|manual|memo"
    r"|minutes|mortgage|note|paper|payslip|pdf|policy|presentation|proposal|quote|receipt|report"
    r"|r[eé]sum[eé]|scan|slide|spreadsheet|statement|tax return|tenancy|ticket|transcript|warranty"
    r"|\w*vertrag|\w*rechnung|\w*versicherung|bescheid|contrat|facture|bail|assurance|contrato"
    r"|factura|seguro|contratto|fattura|factuur|договор\w*|сч[её]т\w*"
)
_MY = r"my|our|mein\w*|unser\w*|mon|ma|mes|notre|mis?|nuestr[oa]|mi[oa]|mijn|мо[йяеёи]\w*"
_OWN_DOCUMENT = re.compile(
    rf"\b({_MY}) (\S+ ){{0,3}}({_DOCUMENT_NOUNS})s?\b|\w\.(pdf|docx?|xlsx?|pptx?"
    rf"|od[tsp]|md|txt|eml)\b"
    r"|[我私]们?[的の]\w{0,6}(合同|发票|租约|保单|契約|請求書)",
    re.IGNORECASE,
)
_A_DOCUMENT = re.compile(
    rf"(\b(the|that|those|which|last|latest)|\w['’]s) (\S+ ){{0,3}}({_DOCUMENT_NOUNS})s?\b", re.I
)
_FIRST_PERSON = re.compile(rf"\b({_MY}|i|we|ich|wir|je|nous)\b", re.IGNORECASE)
_OWNED = re.compile(rf"\b(?:{_MY}) (\w+(?: \w+)?)|[我私]们?[的の](\w\w)", re.IGNORECASE)
_ASKS_FOR_A_DEFINITION = re.compile(
    r"\W*(what(['’]s| is| are) (an? \w+( \w+)?|\w+( \w)?)|(who (is|was)|wer (ist|war)|qui est)"
    r" \w+( \w+)?)\W*",
    re.IGNORECASE,
)
# A question about a kind of thing, and not about one of them.
_A_KIND = rf"(?:an?|eine?[nmr]?|une?|una) (?:\w+ ){{0,2}}(?:{_DOCUMENT_NOUNS})\b"
_IN_GENERAL = re.compile(
    r"\b(?:in general|generally speaking|as a rule|in (?:simple|plain|layman['’]?s) (?:terms|words"
    r"|english)|(?:im )?allgemein(?:en)?|en g[ée]n[ée]ral)\s*(?:[,?.!]|$)"
    rf"|^\W*(?:in general|generally|define)\b"
    rf"|^\W*(?:wh\w+|how|is|are|do|does|can|should|must|was|wie|qu\w+)\b(?!.*\b(?:there|find)\b)"
    rf".{{0,60}}\b{_A_KIND}(?! (?:from|dated|about|called|named|by)\b)"
    rf"|\b(?:{_DOCUMENT_NOUNS})s (?:usually|typically|normally|generally|work)\b"
    r"|^\W*(?:(?:why|how|what|when) )?(?:do|should|would) (?:most |many )?people\b"
    r"|^\W*what (?:is meant by|do(?:es)? (?!th(?:e|is|at)\b).{1,40} (?:mean|stand for)\b)",
    re.IGNORECASE,
)
_USUALLY = re.compile(r"\b(?:(?:usual|typical|normal|general)ly|on average|a typical)\b", re.I)
_INDEFINITE = re.compile(r"\b(?:an?|people|most)\b|^(?!.*\b(?:the|this|that)\b)", re.IGNORECASE)
_PARTICULAR = re.compile(r"(?<=[a-z,] )[A-Z][a-z]|\d")
_OWN_PAPERS = re.compile(
    rf"\b(?:{_MY}) (?:(?!(?:an?|the|to|and|or|of|in|on|for|is|has)\b)\S+ ){{0,2}}"
    r"(?!(?:attachment|deck|doc|draft|e-?mail|file|form|note|presentation|scan|slide|ticket)s?\b)"
    rf"(?:{_DOCUMENT_NOUNS}|paperwork|landlord|rent|pension)s?\b"
    r"|[我私]们?[的の]\w{0,6}(合同|发票|租约|保单|契約|請求書)",
    re.IGNORECASE,
)
_ASKS_TO_READ = re.compile(r"\b(?:explain|translate|describe|erkl[äa]r|expli[cq])", re.IGNORECASE)
_POLITE = r"(?:(?:please|(?:can|could|would|will) you|i (?:want|need|['’]?d like) (?:you )?to) )*"
_ASKS_TO_MAKE = re.compile(
    rf"^\W*{_POLITE}(?:help me )?(write|compose|draft|create|generate|explain|translate|rewrite"
    r"|implement|code|design|develop|build|make|imagine|pretend|act|suggest|recommend|describe|solve"
    r"|fix|debug|refactor|convert|classify|come up|brainstorm|provide|edit|proofread|teach|play"
    r"|schreib\w*|erkl[äa]r\w*|erstell\w*|übersetz\w*|[ée]cri[sv]\w*|expli[cq]\w*|tradu\w*|escrib\w*"
    r"|напиши\w*|объясни\w*|переведи\w*)\b|^(请|帮我)*(写|解释|翻译)"
    r"|\b(in|using|with) (python|javascript|typescript|java|rust|c\+\+|sql|bash)(?!\w)",
    re.IGNORECASE,
)
_ABOUT_THE_AGENT = re.compile(
    r"\byour(self)?\b|(?<!can )(?<!could )(?<!would )(?<!thank )\byou\b(?! (know"
    r"|remember|find|see))",
    re.IGNORECASE,
)
_QUESTION = re.compile(
    r"[?？]|^\W*(wh[aeioy]\w*|how|is|are|do|does|did|can|find|show|tell me|check|open"
    r"|read|summari[sz]e)\b"
    r"|[吗呢か]$|多少|什么",
    re.IGNORECASE,
)
_SENTENCE_BREAK = re.compile(r"[a-z]{3}[.?!:]\s+[A-Z]|\n")
_CLAUSE_END = re.compile(r"(?<=[.!?:;])\s+|(?<=[。！？])|\n")

# Only the ends of a long message are read: a question about pasted text is before or after it.
_END_CHARS = 300
_MAX_CLAUSE_CHARS = 300
_MAX_CLAUSES = 3
_MAX_TITLE_WORDS = 4


class Cues(NamedTuple):
    """What the wording of one message shows, before any search."""

    text: str  # the part of the message to search for; it may be empty
    names_own_document: bool  # "my lease"
    names_a_document: bool  # "the March invoice"
    is_first_person: bool
    is_question: bool
    asks_to_make: bool  # to write, explain or code something
    is_about_the_agent: bool
    has_several_sentences: bool
    asks_for_a_definition: bool  # "what is a deposit?"
    is_general: bool  # "how long does a warranty usually last?"
    owned: frozenset[str]  # the words after "my"

    @property
    def names_any_document(self) -> bool:
        return self.names_own_document or self.names_a_document


def find_cues(message: str) -> Cues:
    text = _asking_clauses(message.strip())
    asks_to_make = any(_ASKS_TO_MAKE.search(each) for each in (message[:_MAX_CLAUSE_CHARS], text))
    is_question, prose = bool(_QUESTION.search(text)), text
    if is_about_code(text):
        asks_to_make, prose = True, sources_in(text)
    is_first_person = bool(_FIRST_PERSON.search(text))
    is_general = not is_first_person and _is_general(text)
    # A remark such as "I lost my notes" names a document, but does not ask for it.
    is_request = is_question or asks_to_make or len(text.split()) <= _MAX_TITLE_WORDS
    owned = (word for found in _OWNED.findall(prose) for word in " ".join(found).lower().split())
    return Cues(
        text=text,
        names_own_document=is_request and bool(_OWN_DOCUMENT.search(prose)),
        names_a_document=not is_general and bool(_A_DOCUMENT.search(prose)),
        is_first_person=is_first_person,
        is_question=is_question,
        asks_to_make=asks_to_make,
        is_about_the_agent=bool(_ABOUT_THE_AGENT.search(text)),
        has_several_sentences=bool(
            _SENTENCE_BREAK.search(message[: 2 * _MAX_CLAUSE_CHARS].strip())
        ),
        asks_for_a_definition=bool(_ASKS_FOR_A_DEFINITION.fullmatch(text)),
        is_general=is_general,
        owned=frozenset(owned if is_question else ()),
    )


def asks_about_own_papers(message: str) -> bool:
    """Whether the wording alone, with no index to confirm it, asks about the person's papers."""
    cues = find_cues(message)
    is_request = _ASKS_TO_READ.search(cues.text) if cues.asks_to_make else cues.is_question
    return bool(is_request and _OWN_PAPERS.search(cues.text)) and not is_about_code(cues.text)


def _is_general(text: str) -> bool:
    """A name, a number or "the lease" makes a question particular, however it is worded."""
    if _PARTICULAR.search(text) and not re.match(r"\W*(?:was|wie) ", text, re.IGNORECASE):
        return False
    if _A_DOCUMENT.search(re.sub(_A_KIND, "", text, flags=re.IGNORECASE)):
        return False
    return bool(_IN_GENERAL.search(text) or (_USUALLY.search(text) and _INDEFINITE.search(text)))


def trim_middle(message: str) -> str:
    """Return the message without its middle, which its cues do not depend on."""
    head, tail, whole = 2 * _MAX_CLAUSE_CHARS, _END_CHARS, message.strip()
    return whole if len(whole) <= head + tail else whole[:head] + whole[-tail:]


def _asking_clauses(message: str) -> str:
    """Return the clauses that ask something. Greetings and pasted text would dilute a search."""
    ends, is_short = _END_CHARS, len(message) <= _MAX_CLAUSE_CHARS
    if len(message) > 2 * ends:
        # The clause at the inner edge of each end is incomplete, and is dropped.
        head, tail = _CLAUSE_END.split(message[:ends]), _CLAUSE_END.split(message[-ends:])
        clauses = head[:-1][:2] + tail[1:][-2:]
    else:
        clauses = _CLAUSE_END.split(message)
    asking = [
        clause
        for clause in clauses
        if _OWN_DOCUMENT.search(clause)
        or (_QUESTION.search(clause) and (is_short or _FIRST_PERSON.search(clause)))
        or (is_short and _FIRST_PERSON.search(clause))
        or (_QUESTION.search(clause) and _A_DOCUMENT.search(clause))
    ]
    if asking:
        return " ".join(asking[-_MAX_CLAUSES:])
    return message if is_short and "\n" not in message else ""
