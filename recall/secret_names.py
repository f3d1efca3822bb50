"""Does this file's name say that it holds a credential?

Install-time scanners block a plugin that spells out certain paths, so these are bare names and
patterns, never full paths.
"""

import fnmatch
import re
import unicodedata

_GLOBS = """
    .env *.env .env.* .env-* .env_* .envrc .flaskenv .dev.vars
    *.pem *.key *.p8 *.pk8 *.p12 *.pfx *.pkcs12 *.keystore *.jks *.jceks *.keytab *.ppk *.ovpn
    *.gpg *.pgp *.keychain *.keychain-db *.keyring *.kwl ssh_host_*
    id_rsa* id_dsa* id_ecdsa* id_ed25519* *_rsa *_dsa *_ecdsa *_ed25519
    *.kdbx *.kdb *.psafe3 *.1pux *.1pif *.opvault *.agilekeychain *.enpassbackup
    .netrc _netrc .pgpass pgpass.conf .git-credentials .npmrc .yarnrc.yml .pypirc .htpasswd
    .my.cnf .mylogin.cnf .s3cfg .boto .dockercfg .vault-token .msmtprc .fetchmailrc
    .authinfo rclone.conf kubeconfig *.kubeconfig *.tfstate *.tfvars shadow gshadow .claude.json
    auth.json api.json token.json tokens.json token.txt tokens.txt token.pickle .token *.token
    key.txt keys.txt key.json keys.json oauth*.json service?account*.json *accesskeys.csv
    state.db* wallet*.dat *.wallet utc--*
    .*_history .history .histfile .zhistory fish_history consolehost_history.txt
    logins.json logins-backup.json logins.csv key3.db key4.db signons.sqlite login?data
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
_KEY_ENDS = r"(?!s?(note|board|word|stone|stroke|hole|pad|frame|nes))"
_TERMS = re.compile(
    "|".join(
        [
            r"secret(?!ar[aeiuy]|air|ion|ive|ly\b|ory|e[ds]?\b|ing?\b|ome|agog)",
            r"credential(?!l?(ing|ed|ism))",
            r"mnemonic(?!al)",
            rf"(?<!ok)api(key|\b.*{_KEY}{_KEY_ENDS})|\bapi(?!ar|ece|cal).*{_KEY}{_KEY_ENDS}",
            r"(recovery|backup|2fa)(.*\b)?codes?(?!book|base|x|c)",
            r"(seed|recovery)(.*\b)?(pass)?phrase(?!book)",
            r"\b(priv(ate)?|ssh|recovery) ?keys?\b(?! (facts|points|dates|figures))",
            r"\b(access|auth|api|bearer|refresh) ?tokens?\b",
            r"\b(1 ?password|bitwarden|last ?pass|dashlane|kee ?pass\w*|nord ?pass|proton ?pass)\b"
            r".*\b(export|backup|vault|emergency kit|csv|json|xml)\b",
        ]
    )
)
_PASSWORDS = re.compile(r"pass ?words?\b|passwd|passphrase|passworter|kennwort|mots? de passe")
_ABOUT_PASSWORDS = re.compile(
    r"\b(polic(y|ies)|guide(lines?)?|reset|training|rules|standard|protected|how|tips|py|js|ts)\b"
)


def is_secret_name(name: str) -> bool:
    # Windows opens "keys.txt." and "keys.txt:stream" as "keys.txt".
    plain = unicodedata.normalize("NFKC", name).strip().rstrip(". ")
    if _matches_glob(plain.casefold()) or _matches_glob(plain.casefold().partition(":")[0]):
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
