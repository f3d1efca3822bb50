"""Recognises a request not to remember a message, such as "off the record".

A request is a clause of its own, addressed to the agent. The same words inside a statement ("I
don't remember this song"), a question about them, a quotation or code are none.
"""

import re
from typing import Literal

from ...text.tokenizer import tokenize

# What a request is about: its own message, the one before it, or the one after it.
Scope = Literal["this", "last", "next"]

_POLITE = (
    r"please|pls|plz|just|but|and|so|oh|ok(?:ay)?|also|actually|wait|sorry|btw|by the way|hey"
    r"|thanks|thank you|though|either|at all|will you|for now|on second thoughts?|um+|hm+"
    r"|bitte|aber|und|ach|übrigens|danke|s'il (?:te|vous) pla[iî]t|stp|svp|mais|et|merci|au fait"
    r"|por favor|pero|y|gracias|per favore|per piacere|ma|e|grazie|alsjeblieft|alstublieft|aub"
    r"|maar|en|пожалуйста|только|но|и|кстати"
)
_SAID = (
    r"(?:what|anything|everything) i(?:'ve| have)?(?: just)? (?:said|told you|wrote|typed|asked)"
)
_COMING = (
    r"what (?:i'?m|i am) (?:about|going) to (?:say|tell you)|what follows|what i say next"
    r"|the following|(?:the|my|this) next (?:message|one|bit|part|thing)"
)
_TALK = (
    rf"{_SAID}|{_COMING}|(?:any of )?(?:this|that|the|my|our)(?: last| previous)?"
    r" (?:message|conversation|chat|exchange)"
)
_THIS = rf"{_TALK}|(?:any of )?(?:this|that)(?: last)?(?: one| bit| part| question| info\w*)?"
_IN_MEMORY = r"(?:in|into|to) (?:your |the )?(?:long.term )?memory"
_DO_NOT = (
    r"(?:do ?n'?t|do not|never)(?: ever)?|(?:there's )?no need to|(?:can|could|would) you"
    r"(?: please)? not|you (?:do ?n'?t|do not) (?:need|have) to|you (?:must|should|need) ?n[o']t"
    r"|i (?:do ?n'?t|do not) want you to|i(?:'d| would) (?:rather|prefer)(?: that)? you"
    r" (?:did ?n'?t|did not|do ?n'?t|not)"
)
_UNOFFICIAL = r"(?:strictly |completely |totally )?off.the.record"
_BITTE = r"(?:(?:bitte|aber|lieber|besser) )*"
_DAS = r"(?:das(?: hier)?|dies|diese nachricht)"
_CA = r"(?:ça|ca|cela|ceci|ce message)"
_ESTO = r"(?:esto|eso|este mensaje)"
_DIT = r"(?:dit(?: bericht)?|dat)"
_REQUESTS = (
    # "Don't save it" and "don't keep that" are as likely to be about a file or a draft.
    rf"(?:{_DO_NOT}) (?:(?:remember|memori[sz]e) (?:{_THIS}|it)(?: {_IN_MEMORY})?"
    rf"|(?:save|store|record|retain|(?:keep|make) a (?:record|note) of) (?:{_THIS})"
    rf"|(?:keep|log) (?:{_TALK}|this)|(?:write|note) (?:{_THIS}) down"
    rf"|(?:save|store|keep|put|add|commit) (?:{_THIS}|it) {_IN_MEMORY})",
    rf"(?:(?:{_THIS})(?:'s| is| was| stays)(?: all)? |(?:speaking|going) )?{_UNOFFICIAL}(?: here)?",
    rf"(?:let's |(?:can|could) (?:you|we) )?(?:keep|leave) (?:{_THIS}|it)"
    rf" (?:{_UNOFFICIAL}|out of (?:your |the )?memory)",
    rf"(?:(?:can|may) i|let me|i want to) (?:tell you|say|ask(?: you)?) something {_UNOFFICIAL}",
    rf"(?:{_THIS}) is(?:n't| not) (?:for the record|to be (?:remembered|recorded))",
    rf"not for the record|forget (?:{_SAID}|i (?:said|mentioned|told you) (?:that|this|anything))",
    rf"merke? dir {_DAS} {_BITTE}nicht|speichere? {_DAS} {_BITTE}nicht"
    rf"|{_DAS} {_BITTE}nicht (?:merken|speichern)|nicht merken|(?:das ist )?nicht fürs protokoll"
    rf"|{_DAS} (?:sollst|musst|brauchst) du dir nicht (?:zu )?merken|außerhalb des protokolls"
    rf"|(?:merken sie sich|speichern sie) {_DAS} {_BITTE}nicht|das bleibt unter uns",
    rf"(?:ne |n')?(?:retiens|retenez|m[ée]morisez?|enregistrez?) pas {_CA}"
    rf"|ne (?:te souviens|vous souvenez) pas de {_CA}|ne le (?:retiens|retenez|m[ée]morisez?) pas"
    r"|(?:c'est )?(?:en off|hors micro)|(?:ça|cela) reste entre nous",
    rf"no (?:recuerdes|memorices|guardes|registres) {_ESTO}|no lo (?:recuerdes|memorices)"
    rf"|no te acuerdes de {_ESTO}|(?:{_ESTO} es )?(?:extraoficial(?:mente)?|fuera de registro)",
    r"non (?:ricordar(?:e|ti)|memorizzare|salvare|registrare) (?:quest[oa](?: cosa)?|ciò)"
    r"|non (?:ricordarl[oa]|ricordartelo|memorizzarl[oa])|in via confidenziale",
    rf"(?:onthoud?|bewaar) {_DIT} (?:maar |alsjeblieft )?niet|sla {_DIT} niet op"
    rf"|(?:{_DIT} )?niet onthouden|{_DIT} hoef je niet te onthouden",
    r"не (?:запоминай|сохраняй|записывай)(?:те)? (?:это(?:го)?|это сообщение)"
    r"|(?:это(?:го)? )?не запоминай(?:те)?|не (?:надо|нужно) (?:это запоминать|запоминать это)"
    r"|(?:это )?не (?:для (?:протокола|записи)|под запись)",
    r"[请請]?(?:[这這](?:个|個|条|條|件事|句话))?[请請]?(?:不要|不用|[别別])"
    r"(?:[记記](?:住|下来?|[录錄])|保存(?=[这這]))(?:[这這那](?:个|個|条|條|件事|句话|些)(?:消息)?)?[了吧啊]?",
    r"(?:(?:これ|それ|この話|このこと|今の話?)[はを]、?(?:覚え|記憶し|記録し|保存し)|覚え|記憶し)"
    r"(?:ておか)?ないで(?:ください|下さい|ね)?|(?:(?:これ|この話|今の話?)は)?"
    r"オフレコ(?:です(?:が|けど)?|だけど|で(?:お願い(?:します)?)?)?",
)
_PUNCTUATION = r"[.,;:!()\[\]\n…—–。，、；：！¡]|\s-+\s"
_REQUEST = re.compile(
    rf"(?:^|{_PUNCTUATION}|[?？]|\b(?:but|please|aber|mais|pero|maar)\b)[ *_]*"
    rf"(?:(?:{_POLITE}) ){{0,5}}(?P<request>{'|'.join(_REQUESTS)})(?: (?:{_POLITE}))*[ *_]*"
    rf"(?=$|{_PUNCTUATION}|(?P<asks>[?？])|[^\w\s'\"/=-]|(?<= )(?:but|because|i|my|we)\b)"
)
_POLITE_QUESTION = re.compile(r"(?:can|could|would|may) ")
_ABOUT_WHAT_COMES = re.compile(rf"{_COMING}|\bsomething\b")
_QUOTED = re.compile(
    r'```.*?(?:```|\Z)|`[^`\n]*`|"[^"\n]*"|[“„«「][^“”»」\n]*[“”»」]|^ ?>[^\n]*', re.S | re.M
)
_FILLER = re.compile(rf"\b(?:{_POLITE}|(?:it|that|this)(?:'s| is| was) (?:private|personal))\b")
_SENDERS_NAME = re.compile(r"\A\[[^][\n]+\] ")  # as in a shared chat
# A long message is mostly pasted text, and the person's own words are at its start or end.
_END_CHARS = 1500


def kept_out_by(message: str) -> Scope | None:
    """Which message this one asks not to be remembered, if any. It is itself never recorded."""
    if len(message) > 2 * _END_CHARS:
        message = f"{message[:_END_CHARS]}x x{message[-_END_CHARS:]}"
    text = _QUOTED.sub("quoted", re.sub(r"[^\S\n]+", " ", message.lower().replace("’", "'")))
    requests = [
        found
        for found in _REQUEST.finditer(text)
        if not found["asks"] or _POLITE_QUESTION.match(found["request"])
    ]
    if not requests:
        return None
    rest = _REQUEST.sub(" ", _SENDERS_NAME.sub("", text))
    if any(tokenize(_FILLER.sub("", rest))):
        return "this"
    is_ahead = text.rstrip().endswith((":", "：")) or _ABOUT_WHAT_COMES.search(text)
    return "next" if is_ahead else "last"
