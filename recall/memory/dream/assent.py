"""Tells from a message's words how far it agrees to what the agent said or did before it.

Whether an answer was accepted is the model's to judge, in any language. These lists mark the two
ends that code can be sure of: a mere acknowledgement, and a wish that is meant to last.
"""

import re

from ...text.tokenizer import tokenize


def _any_of(words: str, unspaced: str) -> re.Pattern[str]:
    """A pattern for whole words, and for pieces of scripts that have no edges between words."""
    spaced = "|".join(words.split()).replace("_", " ")
    return re.compile(rf"\b(?:{spaced})\b|{'|'.join(unspaced.split())}", re.IGNORECASE)


_YES = (
    "yes yeah yep ja oui sí sì sim tak ano igen kyllä evet да так ναι כן نعم",
    "はい 是的 네 हाँ",
)
_SAYS_YES = _any_of(*_YES)
_ACKNOWLEDGES = _any_of(
    rf"""{_YES[0]} ok(?:ay|ey|é)? k+ thanks? thx ty cheers you (?:so|very)_much a_lot many got_it
    i_see noted understood sure fine good great nice cool perfect lovely brilliant awesome
    interesting helpful all_?right right sounds makes_sense that(?:['’]s|_is|_was)? this for it the
    help info summary oh ah h+m+ wow bye please danke(?:_?schön|_sehr)? vielen_dank alles_klar gut
    super prima merci beaucoup d['’]accord parfait bien (?:muchas_)?gracias vale perfecto
    grazie(?:_mille)? va_bene perfetto (?:muito_)?obrigad[oa] bedankt dank_?[ju]e?(?:_?wel)? ta[ck]k
    kiitos dzięk\w+ dobrze děkuji díky köszönöm teşekkür\w* tamam спасибо хорошо ок понятно дякую
    добре ευχαριστώ תודה شكرا حسنا terima_kasih cảm_ơn""",
    f"""{_YES[1]} 好的? [谢謝]+你? 知道了 明白了? 收到 ありがとう(?:ございま(?:す|した))?
    了解(?:です)? (?:わ|分)かりました 감사합니다 고마워요? 알겠(?:습니다|어요)
    धन्यवाद ठीक ขอบคุณ""",
)
_LASTS = _any_of(
    r"""always never from_(?:now|here|today) in_(?:the_)?future going_forward henceforth
    (?:every|each|next)_time whenever by_default (?:a|the|my|our)_(?:rule|default|standard|routine)
    remember keep_(?:doing|to|using|that|this) stick_(?:to|with) (?:that|this|same)_way
    how_(?:i|we)_(?:want|like|do) immer nie(?:mals)? ab_(?:jetzt|sofort|heute) von_nun_an
    (?:zu)?künftig in_zukunft jedes_mal merke?_dir toujours jamais désormais dorénavant
    partir_de_(?:maintenant|ahora|agora) l['’]avenir chaque_fois retiens siempre nunca en_adelante
    cada_vez recuerda sempre ora_in_(?:poi|avanti) ogni_volta ricorda\w* em_diante altijd nooit
    voortaan vanaf_nu al+tid aldrig? från_och_med_nu fra_n[uå] aina tästä_lähtien zawsze nigdy
    od_teraz odtąd vždy odteď mindig mostantól her_zaman bundan_(?:sonra|böyle) всегда никогда
    впредь отныне запомни завжди відтепер πάντα תמיד מעכשיו دائما من_الآن selalu mulai_sekarang
    luôn từ_giờ""",
    "以[后後] 今[后後] [总總]是 每次 [记記]住 これから いつも 毎回 常に 앞으로 항상 हमेशा ต่อไปนี้",
)
_QUESTION = re.compile(r"[^.!?。！？\n]{0,300}[?？]")
# In a language that the lists lack, a message of so few words may be only thanks.
_FEW_WORDS = 2


def only_acknowledges(message: str) -> bool:
    """Whether the message is no more than "ok, thanks"."""
    return not re.search(r"\w", _ACKNOWLEDGES.sub("", message))


def says_yes(message: str) -> bool:
    return bool(_SAYS_YES.match(message))


def is_meant_to_last(message: str) -> bool:
    """Whether the message has words such as "from now on"."""
    return bool(_LASTS.search(message))


def may_endorse(message: str) -> bool:
    """Whether the message says enough, besides thanks and questions, to endorse what was done."""
    rest = _ACKNOWLEDGES.sub("", _QUESTION.sub("", message))
    return is_meant_to_last(message) or len(list(tokenize(rest))) > _FEW_WORDS
