"""Knows talk about code, in which "the policy" or "my invoice" is a program's and not a paper."""

import re

# One of these is enough.
_CLEAR = re.compile(
    r"\b(?:this|that|these) (?:\w+ )?(?:method|function|class|variable|loop|module|script|query"
    r"|component|endpoint|handler|test|code)(?:e?s)?\s*(?:[,.?!:]|$|to\b|so\b|return|throw|fail)"
    r"|\b(?:unit tests?|stack ?trace|traceback|regex|dataclass|struct|enum|getter|setter|boolean"
    r"|pull request|merge conflict|codebase|refactor\w*|stacktrace|segfault|linter|nullable"
    r"|(?:if|switch|import|return|print|select|sql) statements?|(?:for|while) loop)\b"
    r"|\b(?:undefined|null)\b(?! and void| hypothes)"
    r"|\w\(\)|\w\.(?:py|jsx?|tsx?|java|go|rs|rb|cpp)\b|(?-i:\b[A-Z]\w+(?:Error|Exception)\b)"
    r"|==|=>|```",
    re.IGNORECASE,
)
# These have everyday senses too, so it takes two, and one of them must be a noun.
_NOUNS = (
    r"object|method|function|class|variable|field|parameter|argument|attribute|array|string|dict"
    r"|dictionary|json|endpoint|api|handler|controller|component|module|schema|constructor"
    r"|interface|instance|exception|parser|column|database|callback|repo|branch|query|bug"
)
_NOUN = re.compile(rf"\b({_NOUNS})(?:e?s)?\b", re.IGNORECASE)
_OTHER = re.compile(
    r"\b(?:(?<!tax )returns?|throws?|rename|parse|seriali[sz]e|instantiate|mock"
    r"|compile|async|inherits?|commit|push|merge|deploy|render|iterate|crash(?:es)?|validate"
    r"|(?:^|(?<=you )|(?<=please )|(?<=do i ))"
    r"(?:add|pass|move|sort|remove|delete|call|store|cast))\b",
    re.IGNORECASE,
)
# What goes wrong with a program. It counts as a second sign, but only of "my" or "this" one.
_FAULT = re.compile(
    r"\b(?:(?:fail|pass|break)(?:s|es|ed|ing)? (?:\w+ ){0,2}(?:tests?|build|ci)"
    r"|tests? (?:\w+ ){0,2}(?:fail|pass|break)(?:s|es|ed|ing)?"
    r"|throwing|crashing|compiling|returning (?:none|nothing|an? empty|the wrong)"
    r"|(?:rais(?:es?|ing)|giv(?:es?|ing)) an error)\b",
    re.IGNORECASE,
)
# The same words are common in scholarly prose, which neither orders nor points.
_ORDERS_OR_POINTS = re.compile(r"\b(?:this|my|our|i|json|api|throws?)\b", re.I)
_NAME = re.compile(rf"\b(?:\w+ ){{1,2}}(?:{_NOUNS}|model|table|service|test|statement)s?\b", re.I)
_SOURCE = re.compile(r"\b(?:in|per|according to) [^,?]+|\S+ \S+ (?:\S+ )?says?\b", re.IGNORECASE)


def is_about_code(text: str) -> bool:
    if _CLEAR.search(text):
        return True
    nouns = {noun.lower() for noun in _NOUN.findall(text)}
    has_two = bool(nouns) and len(nouns) + bool(_OTHER.search(text) or _FAULT.search(text)) > 1
    return has_two and bool(_OTHER.search(text) or _ORDERS_OR_POINTS.search(text))


def sources_in(text: str) -> str:
    """Return the phrases that may still name a document: "in the manual", not "the policy"."""
    return ". ".join(_SOURCE.findall(_NAME.sub("", text)))
