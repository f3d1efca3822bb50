"""Does this file's name say that it holds a credential?

Install-time scanners block a plugin that spells out certain paths, so these are bare names and
patterns, never full paths.
"""

import fnmatch
import re
import unicodedata
from functools import lru_cache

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

# Matched against the name's words, joined by single spaces. Letters may touch a term
# ("mysecrets") unless together they make an ordinary word ("secretariat", "keynote").
_KEY = r"keys?(?<!monkey)(?<!turkey)(?<!hockey)(?<!donkey)(?<!jockey)(?<!whiskey)"
_KEY += r"(?!s?(note|board|word|stone|stroke|hole|pad|frame|nes))"
# The name's last word but for its extension and any number: "recovery key", not "... key dates".
_LAST = r"(?=( \w*\d\w*)*( \w{1,5})?$)"
_SERVICES = "openai|anthropic|openrouter|github|gitlab|stripe|aws|azure|slack|discord|telegram|npm"
_MANAGERS = r"1 ?password|bitwarden|(last|kee|nord|proton|en) ?pass\w*|dashlane|roboform"
_TERMS = re.compile(
    "|".join(
        [
            r"secret(?!ar[aeiuy]|air|an\b|ion|ive|ly\b|ory|e[ds]?\b|ing?\b|ome|agog)",
            r"credential(?!l?(ing|ed|ism))",
            r"mnemonic(?!al)",
            rf"(?<!ok)api(key|\b.*{_KEY})|\bapi(?!a[nr]?\b|ar[iy]|ece|cal).*{_KEY}",
            r"(recovery|backup|2fa|password reset).*(?<!bar|zip)(?<!post)(?<!de|en)(?<!uni)"
            r"codes?(?!book|base|x|c|r)",
            r"(seed|recovery).*(?<!para)phrase(?!book)|\bseed words\b|\bwallet seed",
            rf"(priv|private|ssh|recovery|{_SERVICES}) ?keys?\b{_LAST}",
            rf"(access|auth|api|bearer|refresh|bot|{_SERVICES}) ?tokens?\b{_LAST}",
            rf"\blogins\b{_LAST}",
            rf"\b({_MANAGERS})\b.*\b(export|backup|vault|emergency kit|csv|json|xml)\b",
        ]
    )
)
_PASSWORDS = re.compile(
    r"(pass|\bpass )words?\b|passwd|passphrase|passworter|kennwort|mots? de passe"
)
_ABOUT_PASSWORDS = re.compile(
    r"\b(polic(y|ies)|guide(lines?)?|reset|forgot(ten)?|training|rules|standard|how|tips|managers?"
    r"|comparison|flow|py|js|ts)\b|password protected"
)

NAME_RULES = _GLOBS, *(each.pattern for each in (_COPY_MARK, _TERMS, _PASSWORDS, _ABOUT_PASSWORDS))


@lru_cache(maxsize=4096)  # asked as a file is listed, as it is read, and each time it is found
def is_secret_name(name: str) -> bool:
    # Windows opens "keys.txt." and "keys.txt:stream" as "keys.txt".
    plain = unicodedata.normalize("NFKC", name).strip().rstrip(". ")
    if any(map(_matches_glob, {plain.casefold(), plain.casefold().partition(":")[0]})):
        return True
    unaccented = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFD", plain))
    return any(map(_has_secret_term, {_words(unaccented), _words(unaccented.casefold())}))


def _matches_glob(name: str) -> bool:
    while not _GLOB.match(name):
        name, marks = _COPY_MARK.subn("", name, count=1)
        if not marks:
            return False
    return True


def _has_secret_term(words: str) -> bool:
    if _TERMS.search(words):
        return True
    return bool(_PASSWORDS.search(words)) and not _ABOUT_PASSWORDS.search(words)


def _words(name: str) -> str:
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z\d])", " ", name)
    return " ".join(re.findall(r"[^\W_]+", spaced.casefold()))
