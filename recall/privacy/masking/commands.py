"""Masks the secrets in a command line, which has ways to give one that prose does not.

A value that only names a variable, such as `$TOKEN`, stays, so that the command can be run again.
"""

import re

from .mask import MASK, mask

_VALUE = r"""\\?"[^"\n]*"|'[^'\n]*'|(?:\\[^"\n]|[^\s"'`;&|\\])+"""
_SECRET = (
    r"(?:pass(?:word|wd|phrase|code)?|pwd|secret|token|credentials?|cookie"
    r"|(?:api|access|secret|private|account|licen[cs]e|encryption|master)[_-]?key)"
)
# These also end innocent words, so they count only as a whole part of a name.
_SHORT_SECRET = r"(?<![a-z])(?:key|auth|pw|pin|pat|sig|signature)"
_NAME = rf"(?:{_SECRET}|{_SHORT_SECRET})"
_SAME_COMMAND = r"\b(?:[^\n;&|]|\\\n){0,300}?\s"
# What stands before a secret.
_BEFORE_A_VALUE = [
    rf"(?i:(?<!\S)--?(?!no-|ask-)[\w-]{{0,40}}{_NAME} +)(?!-)",
    rf"(?i:(?:{_SECRET}(?!s)(?:_(?!file|path|dir|name)\w{{1,20}})?|{_SHORT_SECRET})=)",
    rf"""(?i:{_SECRET}\\?["'] ?: ?)""",
    rf"(?i:\bset +\S{{0,80}}{_NAME} +)",
    r"""(?i:\b(?:identified by|password) +)(?=\\?["'])""",
    r"\bpass:",
    rf"(?i:\$(?:env:)?\w{{0,40}}{_NAME} *= *)",
    r"(?i:\bConvertTo-SecureString +(?:-String +)?)(?!-)",
    rf"(?: -S\b|-stdin|passwd|--with-token){_SAME_COMMAND}<<< *",
    rf"\bsecret set{_SAME_COMMAND}(?:-b|--body|--value)[ =]",
    rf"\bnmcli{_SAME_COMMAND}(?:password|[\w-]+\.psk) +",
    r"\bvault login +(?!-)",
    rf"\b(?:mysql\w*|mariadb[\w-]*|7za?|rar|unrar){_SAME_COMMAND}-p",
    rf"\b(?:login|mongo\w*|mosquitto_\w+){_SAME_COMMAND}-p *",
    r"\bsshpass +-p *",
    rf"\b(?:zip|unzip|sqlcmd|bcp|ipmitool|mosquitto_\w+){_SAME_COMMAND}-P *",
    rf"\bredis-cli{_SAME_COMMAND}-a *",
    rf"\bldap\w+{_SAME_COMMAND}-w *",
    rf"\bcurl{_SAME_COMMAND}-b +",
    r"\bhtpasswd +-\w*b\w* +\S+ +\S+ +",
    # For any program, unless it reads as a port, a row of switches or a named option.
    r"(?<!\S)-p(?!rint|[a-z_-]+(?:[\s=`]|$)|[\d:./]+(?:[\s`]|$)|[a-zA-Z]{1,3}\b)",
]
_SECRETS = [
    re.compile(pattern)
    for pattern in [
        *(rf"(?P<keep>{before})(?P<value>{_VALUE})" for before in _BEFORE_A_VALUE),
        rf"(?i)(?P<keep>(?:authorization|cookie|-{_NAME})\\?[\"']?: *\\?[\"']?"
        r"(?:(?:bearer|basic|token) +)?)(?P<value>[^\"'`\\\n]+)",
        r"(?P<keep>(?<!\S)(?:-[uUa]|--(?:proxy-)?user)[ =]?(?P<quote>[\"'])?[\w.@\\-]*[:%])"
        r"(?!\d+\s|//)(?P<value>(?(quote)[^\"'\n]+|[^\s\"'`]+))",
        r"(?P<keep>(?:://|(?<![^\s\"'=]))(?!mailto:)[\w.%-]{1,100}:)(?!//|\d+/)"
        r"(?P<value>[^\s\"']{1,200})(?=@(?!sha256:)[\w\[])",
        rf"(?P<keep>\b(?:echo|printf) +(?:-n +)?)(?P<value>{_VALUE})"
        r"(?= *\|[^\n;&|]{0,200}(?: -S\b|-stdin|passwd|--with-token|secret))",
    ]
]
_VARIABLE = re.compile(r"""\\?["']?\$(?:\{?[A-Z_][A-Z\d_]*\}?\\?["']?$|\()""")
# A bare "key" is as likely to be one on a keyboard, and "tokens" are counted.
_SECRET_NAME = re.compile(
    rf"(?:{_SECRET}(?:(?<!token)s|_(?!file|path|dir|name)\w{{1,20}})?|authorization|[_-]key"
    r"|(?<![a-z])(?:auth|pw|pin|pat|t?otp|cv[cv]))$",
    re.IGNORECASE,
)
_CODE = re.compile(r"```.*?(?:```|\Z)|`[^`\n]+`", re.DOTALL)


def mask_command(text: str) -> str:
    """The command with its secrets replaced, including all that `mask` finds."""
    return mask(_without_secrets(text))


def mask_code_in(markdown: str) -> str:
    """The text with the secrets of commands replaced in its code spans and code blocks."""
    return _CODE.sub(lambda code: _without_secrets(code[0]), markdown)


def names_a_secret(name: str) -> bool:
    """Whether an argument of this name holds a secret."""
    return bool(_SECRET_NAME.search(name))


def _without_secrets(text: str) -> str:
    for secret in _SECRETS:
        text = secret.sub(_replacement, text)
    return text


def _replacement(found: re.Match[str]) -> str:
    if _VARIABLE.match(value := found["value"]):
        return found[0]
    quote = next((mark for mark in ('\\"', '"', "'") if value.startswith(mark)), "")
    return f"{found['keep']}{quote}{MASK}{quote}"
