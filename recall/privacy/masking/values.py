"""Tells a secret from the other things that follow a label: blanks, remarks, names and numbers."""

import re

from .labels import Kind

# What people write in place of a password, or about one.
_REMARK_WORDS = frozenset(
    """a an the this that these it its is are was be been has have will would can cannot may must
    should shall do does not no yes none nil null true false n/a na tbc tbd tba todo ok and or if
    of to in on at by for from with without via per as when then than after before only any all
    each same your you our their we they please see ask use enter type choose call contact check
    click tap press select insert leave keep never always sent given set reset change forgot
    forgotten lost known unknown unchanged changed required optional mandatory needed provided
    supplied attached enclosed included hidden redacted removed withheld omitted masked encrypted
    hashed protected enabled disabled expired expires expiry locked closed saved stored pending
    blank empty default missing available unavailable separate separately later above below here
    strong weak long short high medium low good bad unique secure safe private confidential
    wrong incorrect invalid valid temporary new old case sensitive minimum maximum min
    max least characters chars digits letters length days months string str text varchar char int
    bool boolean bytes value self password passwords pin username policy hint manager link last
    rules requirements strength history age field file format prompt page help recovery protection
    yours mine upon inside under request written held kept chosen shown done complete overdue
    active inactive complex simple moderate resets changes attempts knows id it's don't
    bitwarden lastpass keepass keepassxc dashlane keychain 1password
    der die das dem den ein eine und oder ist wird wurde nicht kein keine keins nein ja siehe wie
    bitte bei beim im auf mit von vom zum zur ihr ihre folgt separat vergessen unbekannt geändert
    erforderlich mindestens zeichen unverändert bekannt leer
    le la les un une du des de et ou est sera pas non oui aucun par sur dans avec voir votre vous
    envoyé oublié obligatoire requis inconnu inchangé
    el los las se su tu por con sin en ver sí ninguna pendiente será não sem pelo enviada enviado
    chiave il di da che nel vedi nessuna het een van wordt niet geen zie uw volgt apart onbekend
    нет да не см по на у""".split()
)
_NAMES_A_SECRET = r"(?=\D*$)(?=.*(?i:pass|pw|secret|token|key|your))"
_BLANK = re.compile(
    rf"""[\W_]*|[xX*•#]{{3,}}|\[masked\].*
    |<[^<>]*>\W*|\[[^\d\[\]]*\]|\([^\d()]*\)|\{{\w*\}}|(?:\{{\{{|\$[{{(]|<%)[^}}]*\W*  # to fill in
    |\$\d|\$[A-Z]+_[A-Z_]+|%[A-Z_]+%|%(?:\(\w+\))?s  # a variable
    |{_NAMES_A_SECRET}(?:\$\w+|[A-Za-z]+(?:[._-][A-Za-z]+)+|(?:[a-z]+|Your)(?:[A-Z][a-z]+)+)[])\\]*
    |[\w.]{{4,}}[(\[](?:[)"'].*)?|[a-z]\w*?[._][\w.]++[(\[].*  # a call
    |\[?\{{[^\W\d][\w.-]*:  # the first key of a map
    |\w+\[[a-z]+\]|\w*char\(\d+\)  # a type""",
    re.VERBOSE,
)
# Things with a shape of their own.
_OTHER_THING = re.compile(
    r"""(?:\w+://|www\.|[a-z.-]+\.[a-z]{2,3}/|~?/[A-Za-z]+/|\.{0,2}//?\w+[./]|(?:[A-Z]:|HK[A-Z_]+)\\).*
    |[\w.+-]+@[a-z\d-]+(?:\.[a-z-]{2,})+
    |.+\.(?i:pdf|docx?|xlsx?|pptx?|csv|txt|md|html?|json|ya?ml|xml|jpe?g|png|zip|pem|key|kdbx|py)
    |\d\d?:\d\d|\d{1,3}[-–/]\d{1,3}|\d{1,3}\+?|\d+-(?:digit|char|letter|word|day|bit|factor)\w*
    |[-£$€]?[\d,.]*\d[.,]\d\d|[£$€][\d,]+|\d{1,3}(?:,\d{3})+|[\d.]+%|\d{1,3}(?:\.\d{1,3}){2,3}
    |(?i:sha|aes|rsa|md|wpa|utf|iso|base|pbkdf|argon|pkcs\#?|rfc|oauth)-?\d+(?:id)?""",
    re.VERBOSE,
)
# People do choose these as passwords, but only a clear label shows that.
_DATE_OR_PHONE = re.compile(
    r"\d{4}[-/]\d\d(?:[-/]\d\d)?|\d\d?[-/.](?:\d\d?|[A-Z][a-z]{2})[-/.]\d{2,4}|[0+][\d-]{9,14}"
)
_PROGRAM_TEXT = re.compile(
    r"^--?[A-Za-z]|^\W*(?:[a-z]+_\w+|[A-Z]+_[A-Z]+)_|^\W+[a-z]+_|\w=\D|->|::|\]\(|\(\)|\{\w+[|}]|[\\`]|^\w+\(\d\)"
)
_VARIED = re.compile(r"(?=.*[a-z])(?=.*[A-Z])(?=.*\d)(?!.*://)")
_ACCOUNT_NUMBER = re.compile(r"[A-Z]{2}\d\d[A-Z\d]{11,30}|0x[\da-fA-F]{40}")
_SIGN_OF_A_PASSWORD = re.compile(r"\d|[!#$%&*=?@^~§£€<>{}|]\w|\w[#$%&*@^~]|[B-DF-HJ-NP-TV-XZ]{5}")
_CODE = re.compile(r"[#*]?(?=(?:[^\d\s]*\d[ ]?){3})[A-Z\d]+(?:[ -]\d+)*[#*]?")
_KEY = re.compile(r"[\w+/=.~-]{16,}", re.ASCII)
_KEY_IN_CAPITALS = re.compile(r"(?:[A-Z2-7]{8}){2,}|[A-Z\d]{24,}")
_HEX = re.compile(r"[\da-f]{16,}|[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}")
_PIECE = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+")
_READABLE = re.compile(r"(?=.{3})(?!.*[^aeiouy]{4}|.*[jq][^aeiou])(?=.*[aeiouy])[a-z]+")
_UNSPACED_SCRIPT = re.compile("[\u0e00-\u0e7f\u3040-\u9fff\uac00-\ud7af]")
# A longer value is judged by its start, which bounds the work for each label.
_JUDGED_CHARS = 200


def is_secret(value: str, kind: Kind) -> bool:
    """Whether a value that stands right by a label of this kind is what the label names."""
    value = value[:_JUDGED_CHARS]
    if is_something_else(value):
        return False
    match kind:
        case Kind.PASSWORD | Kind.PHRASE:
            return len(value) > 3 and not _is_remark(value, kind)
        case Kind.CREDENTIAL:
            return is_random(value) or (looks_like_a_password(value) and not value.isdigit())
        case Kind.CODE:
            return bool(_CODE.fullmatch(value))
        case Kind.KEY:
            return is_random(value)
        case Kind.LOGIN:
            return False


def is_something_else(value: str) -> bool:
    """A blank to be filled in, a variable, an address, a file's name, a date or an amount."""
    return bool(_BLANK.fullmatch(value) or _OTHER_THING.fullmatch(value))


def looks_like_a_password(value: str) -> bool:
    """One word that no language has: letters with digits or signs in it, or a long number."""
    return (
        len(value := value[:_JUDGED_CHARS]) > 5
        and " " not in value
        and bool(_SIGN_OF_A_PASSWORD.search(value))
        and not (is_something_else(value) or _DATE_OR_PHONE.fullmatch(value))
        and bool(_VARIED.match(value) or not _PROGRAM_TEXT.search(value))
        and not _UNSPACED_SCRIPT.search(value)
    )


def is_random(value: str) -> bool:
    """Made by a machine to be a key, unlike an IBAN, a booking code or words run together."""
    if not _KEY.fullmatch(value) or _ACCOUNT_NUMBER.fullmatch(value) or is_something_else(value):
        return False
    if value.isupper():
        return bool(_KEY_IN_CAPITALS.fullmatch(value)) and not value.isalpha()
    if _HEX.fullmatch(value):
        return not value.isdigit()
    pieces = _PIECE.findall(value)
    readable = sum(len(p) for p in pieces if not p.isupper() and _READABLE.fullmatch(p.lower()))
    longest = max(map(len, re.split("[-_./]", value)))
    return longest >= 12 and readable < 0.5 * len(value) and len(pieces) >= min(len(value) / 4, 12)


def is_remark_word(word: str) -> bool:
    bare = word.strip("()*_\"'.,;:?").lower()
    return all(part in _REMARK_WORDS for part in bare.split("-"))


def is_participle(word: str) -> bool:
    return bool(re.fullmatch("[A-Za-z]{3,}[^e]ed", word))


def _is_remark(value: str, kind: Kind) -> bool:
    """Whether it is a remark, such as "provided separately" or "on the back of the router"."""
    first, *others = words = value.split()
    if _UNSPACED_SCRIPT.search(first):
        return True
    remarks = sum(map(is_remark_word, words))
    if kind is Kind.PHRASE or not others:
        return 3 * remarks >= len(words)
    if not value.isascii() and not re.search(r"\d", value):
        return True  # in a language whose remarks are not listed
    if looks_like_a_password(first):
        return remarks > 0 or bool(_UNSPACED_SCRIPT.search(value))
    if re.fullmatch("[A-Z][a-z]+(?: [a-z]+)+", value):
        return True  # written as a sentence
    is_verb_or_adverb = is_participle(first) or re.search(r"\w{4}ly$", value)
    return bool(is_verb_or_adverb or is_remark_word(first) or 4 * remarks >= len(words))
