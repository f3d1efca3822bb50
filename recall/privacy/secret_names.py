"""Tells from a file's name whether it holds a credential.

A key file's name, or a phrase such as "recovery codes", refuses any file. A word such as
"secret" refuses plain text and data. In the longer name of a document, that word only makes it
suspect: it is read, and refused if it holds anything to mask.

Install-time scanners block a plugin that spells out certain paths, so these are bare names and
patterns, never full paths.
"""

import fnmatch
import re
import unicodedata
from functools import lru_cache
from typing import Literal

from ..support.paths import as_utf8

_GLOBS = """
    .env *.env .env.* .env-* .env_* .envrc .flaskenv .dev.vars
    *.pem *.key *.p8 *.pk8 *.p12 *.pfx *.pkcs12 *.keystore *.jks *.jceks *.keytab *.ppk *.ovpn
    private.asc key.der keystore.json
    *.gpg *.pgp *.keychain *.keychain-db *.keyring *.kwl ssh_host_*
    id_rsa* id_dsa* id_ecdsa* id_ed25519* *_rsa *_dsa *_ecdsa *_ed25519
    *.kdbx *.kdb *.psafe3 *.1pux *.1pif *.opvault *.agilekeychain *.enpassbackup
    .netrc _netrc .pgpass pgpass.conf .git-credentials .npmrc .yarnrc.yml .pypirc .htpasswd
    .my.cnf .mylogin.cnf .s3cfg .boto .dockercfg .vault-token .msmtprc .fetchmailrc
    .authinfo rclone.conf kubeconfig *.kubeconfig *.tfstate *.tfvars shadow gshadow .claude.json
    auth.json api.json token.json tokens.json token.txt tokens.txt token.pickle .token *.token
    key.txt keys.txt key.json keys.json oauth*.json service?account*.json *accesskeys.csv
    state.db* wallet*.dat *.wallet utc--*
    .*_history .*sh_history* .history .histfile .zhistory fish_history consolehost_history.txt
    logins-backup.json key3.db key4.db signons.sqlite login?data
    login?data?for?account login?data-journal cookies cookies.sqlite* cookies.txt *.binarycookies
"""
_GLOB = re.compile("|".join(map(fnmatch.translate, _GLOBS.split())))

# A spare copy of a credential is one too: "server.pem.bak", "auth (1).json", "keys copy.txt".
_COPY_MARK = re.compile(
    r"(\.(bak|backup|old|orig|save|swp|tmp|txt|\d+)|~)$|( ?\(\d+\)|( -)? copy( \d+)?)(?=\.\w+$|$)"
)
# So is a compressed or signed one: "server.pem.gz", "logins.csv.p7m".
_WRAPPER = re.compile(r"\.(gz|bz2|xz|p7[ms])(?=$|[.~ (])", re.IGNORECASE)

# Matched against the name's words, joined by single spaces. Letters may touch a term
# ("mysecrets") unless together they make an ordinary word ("secretariat", "keynote").
_KEY = r"keys?(?<!monkey)(?<!turkey)(?<!hockey)(?<!donkey)(?<!jockey)(?<!whiskey)"
_KEY += r"(?!s?(note|board|word|stone|stroke|hole|pad|frame|nes))"
# The name's last word but for its extension and any number: "recovery key", not "... key dates".
_LAST = r"(?=( \w*\d\w*)*( \w{1,5})?$)"
_SERVICES = "openai|anthropic|openrouter|github|gitlab|stripe|aws|azure|slack|discord|telegram|npm"
_MANAGERS = r"1 ?password|bitwarden|(last|kee|nord|proton|en) ?pass\w*|dashlane|roboform"
_MANAGERS += "|password manager"
_LOOSE_TERMS = re.compile(
    "|".join(
        [
            r"secret(?!ar[aeiuy]|air|an\b|ion|ive|ly\b|ory|e[ds]?\b|ing?\b|ome|agog)",
            r"credential(?!l?(ing|ed|ism))",
            r"mnemonic(?!al)",
            rf"(?<!ok)api(key|\b.*{_KEY})|\bapi(?!a[nr]?\b|ar[iy]|ece|cal).*{_KEY}",
            r"(recovery|backup|2fa|password reset).*(?<!bar|zip)(?<!post)(?<!de|en)(?<!uni)"
            r"codes?(?!book|base|x|c|r)",
            r"(seed|recovery).*(?<!para)phrase(?!book)|\bseed words\b|\bwallet seed",
        ]
    )
)
_KINDS = "live|test|prod|production|secret|access|account|login|security|verification|2fa|mfa|my"
_ENCRYPTERS = "bitlocker|filevault|apple|icloud|microsoft|mega|proton|firefox|account|disk"
_PHRASES = re.compile(
    "|".join(
        [
            rf"(?<!ok)api ?(({_KINDS}) ?)?{_KEY}",
            rf"(recovery|backup|2fa|password reset) ?(({_KINDS}) ?)?codes?\b(?! of )",
            r"(seed|recovery|mnemonic|secret) ?(words? ?)?phrases?\b|\bwallet (seed|mnemonic)",
            rf"\b(seed|mnemonic|recovery) words\b|\bsecret ?(access ?)?keys?\b{_LAST}",
            rf"\b(client|api|app|oauth|login|{_SERVICES}) ?(secret|credential)s?\b{_LAST}",
            rf"(priv|private|ssh|recovery|{_SERVICES}) ?keys?\b({_LAST}|(?= for ))",
            rf"\b({_ENCRYPTERS})\b.*recovery ?keys?\b|recovery ?keys? ({_ENCRYPTERS})\b",
            rf"(access|auth|api|bearer|refresh|bot|{_SERVICES}) ?tokens?\b{_LAST}",
            rf"\blogins\b{_LAST}",
            rf"\b({_MANAGERS})\b.*\b(export|backup|vault|emergency kit|csv|json|xml)\b",
        ]
    )
)
_PASSWORDS = re.compile(
    r"(pass|\bpass )words?\b|passwd|passphrase|passworter|kennwort|mots? de passe"
    r"|wachtwoorden|contrasenas|\bsenhas\b"
)
# "Password training" is about them, but "Training passwords" is a list of them.
_ABOUT_PASSWORDS = re.compile(
    r"\b(polic(y|ies)|guide(lines?)?|rules|tips|comparison|py|js|ts)\b|password protected"
    r"|\bhow\b.*pass|^(?!.*passwords).*\b(reset|forgot(ten)?|training|standard|how|managers?|flow)\b"
)

# A name that says nothing else: "My secrets (2).docx".
_ONLY_A_TERM = re.compile(
    r"((my|our|the|all|old|new|copy of) ?)*(secret|credential|mnemonic)s?"
    r"( (\w*\d\w*|copy|old|new|final|list|backup))* \w+"
)
# PDF, Office and its like, mail and pictures.
_DOCUMENTS = frozenset(
    """
    pdf doc docx docm dot dotx dotm rtf odt ott pages epub xls xlsx xlsm xlsb xlt xltx xltm ods ots
    numbers ppt pptx pptm pps ppsx ppsm pot potx potm odp otp odg eml emlx msg mbox
    one xps oxps vsdx vsdm vstx vstm
    jpg jpeg png tif tiff webp heic heif avif bmp gif
    """.split()
)

_PATTERNS = _COPY_MARK, _WRAPPER, _LOOSE_TERMS, _PHRASES, _PASSWORDS, _ABOUT_PASSWORDS, _ONLY_A_TERM
NAME_RULES = _GLOBS, sorted(_DOCUMENTS), *(each.pattern for each in _PATTERNS)


def is_secret_name(name: str) -> bool:
    """Whether the name alone refuses the file."""
    return _judge(name) == "secret"


def is_suspect_name(name: str) -> bool:
    """Whether the file is read, and then refused whole if it holds anything to mask."""
    name = as_document_name(name)
    return _is_document(name) and _judge(name) == "suspect"


def as_document_name(name: str) -> str:
    """The name to judge a Keynote deck by, since private keys have its extension too."""
    return f"{name[:-4]}.pptx" if name.lower().endswith(".key") else name


@lru_cache(maxsize=65_536)  # asked as a file is listed, as it is read, and each time it is found
def _judge(name: str) -> Literal["secret", "suspect", "ordinary"]:
    # Windows opens "keys.txt." and "keys.txt:stream" as "keys.txt".
    plain = unicodedata.normalize("NFKC", as_utf8(name)).strip().rstrip(". ")
    if any(map(_matches_glob, {plain.casefold(), plain.casefold().partition(":")[0]})):
        return "secret"
    if (inner := _WRAPPER.sub("", plain)) != plain and _judge(inner) == "secret":
        return "secret"
    unaccented = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFD", plain))
    spellings = {_words(unaccented), _words(unaccented.casefold())}
    if any(map(_has_phrase, spellings)):
        return "secret"
    if not any(map(_LOOSE_TERMS.search, spellings)):
        return "ordinary"
    is_longer = not any(map(_ONLY_A_TERM.fullmatch, spellings))
    return "suspect" if _is_document(name) and is_longer else "secret"


def _is_document(name: str) -> bool:
    return name.rpartition(".")[2].casefold() in _DOCUMENTS


def _matches_glob(name: str) -> bool:
    while not _GLOB.match(name):
        name, marks = _COPY_MARK.subn("", name, count=1)
        if not marks:
            return False
    return True


def _has_phrase(words: str) -> bool:
    if _PHRASES.search(words):
        return True
    return bool(_PASSWORDS.search(words)) and not _ABOUT_PASSWORDS.search(words)


def _words(name: str) -> str:
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z\d])", " ", name)
    return " ".join(re.findall(r"[^\W_]+", spaced.casefold()))
