"""The article, conjunctions and prepositions that Arabic and Hebrew join to the front of a word.

The Arabic article is seldom anything else, so the index drops it. A prefix of one letter may be the
word's own first letter, so the index keeps it, and a query looks for the word with and without.
"""

import re
from collections.abc import Iterator
from functools import cache

from .normalisation import fold

# `fold` has taken the hamza off its seat. These are the other letters that people interchange.
_ARABIC_LETTERS = str.maketrans("ٱىیکة", "اييكه")
_ARTICLE = re.compile("[وف]?(?:[بك]?ال|لل)(?=..)")
# A feminine, plural or dual ending, and then a pronoun. Three or four letters must remain.
_ENDINGS = re.compile(
    "(?<=...)(?:ي?(?:ات|ت)?|(?<=....)(?:ين|ون|ان))(?:ها|هما?|هن|نا|كم|وا|[يها])?$"
)
_ARABIC_PREFIXES = "و ب ل وب ول".split(), "ف ك".split()
# The second list has those that also make new words: ספר is a book, and מספר a number.
_HEBREW_PREFIXES = (
    "ה ו ב ל וה וב ול מה ומה שה שב של כשה".split(),
    "מ ש כ ומ וש וכ שמ כש".split(),
)
# Common words that only seem to have a prefix, and are another word without it.
_ARABIC_WHOLE = """
    والد والدة والدي والدين والدتي والده والدها والدته والدتها والية
    بالغ بالغة بالون الله الهام التي الذي الذين الان الية الاف
    لجنة لغة لون لقاء لوحة لائحة ليلة لحم لعبة لبن لازم لاحق لباس لبنان لحظة لقب
    بطاقة بعيد بحر برد بريد بحث بيان بناء بند بنك بنت بلد بدل برج بصل بطل بيت بيع بعض بعد بعث بشر
    بركة بداية بديل بسيط بقاء بلاغ براءة برامج بحري بكر بدر بحار بخار بسمة بصمة بطيء
    وقود وصل وصف وصول وصية وزارة وزن وزير وحدة ورد ورق ورقة وعد وقف وقت وجد وجه وجبة وطن وفاة وكيل
    وسط وضع وفد ولد ولادة ولاية وسيلة وثيقة وديعة وصفة وعاء وفاء وليد وسام وداع ورث
"""
_HEBREW_WHOLE = """
    מספר מכתב מחשב מחיר מסמך משפט משרד מקום מנהל מחברת משפחה מלחמה מכירות משכורת מפתח מדבר מטבח
    משלוח מבחן מגדל מסלול מסגרת מקרר מלון מחסן משקל משטרה מועד מורה מהיר מהלך מהות מהנדס מהדורה
    הסכם הספק הרכב הפרש הפסד החזר הכנסה הוצאה הודעה הוראה הורים הורה הלכה הריון הרשאה הקמה השקעה
    היתר הצעה הנחה הרבה הלך הרס הגה הדר החלטה הזמנה העברה הפקדה הוכחה
    בעל בעלים בעלת בשר בצל בגד ברק ברזל ברכה בריאות בחירה בחור בדיקה בקשה בוקר בטוח בניין בסיס ברית
    בכיר בכור בלבד בעיה בורסה בקר ברוך בתים לחם לבן לבנה לשון לקוח לוח לחץ לימוד לידה לילה לבוש לשכה
    ועד ועדה ורד ותק שלום שלב שלט שלושה שלם שלח שליח שלישי שבוע שבת שבר שבע שכר שכירות שמירה שמן
    שירות שעון שטח שער שמלה שמות כספים כתובת כלב כביש כרטיס כיסוי כמות
"""
_MIN_LETTERS = 2
# A longer word is seldom another word with a letter before it.
_MIN_TO_STRIP, _MIN_TO_ADD_ANY, _MIN_TO_STRIP_ANY = 3, 4, 5


def arabic_stem(word: str) -> str:
    """The word without its article and endings.

    Snowball's stem would differ with the article, and lose a first letter that is the word's own.
    """
    word = _without_article(_plain(word))
    return _ENDINGS.sub("", word)


def with_other_prefixes(word: str) -> Iterator[tuple[str, bool]]:
    """The word with and without each prefix, and whether that is surely the same word."""
    word = _plain(word)
    if "א" <= word[:1] <= "ת":
        usual, doubtful = _HEBREW_PREFIXES
    elif "ء" <= word[:1] <= "ي":
        usual, doubtful = _ARABIC_PREFIXES
        if (bare := _without_article(word)) != word:  # so any other letter is the word's own
            yield from _prefixed(bare, usual, doubtful, is_sure=True)
            return
    else:
        return
    yield from _prefixed(word, usual, doubtful, is_sure=True)
    for prefix in () if _has_whole_stem(word) else (*usual, *doubtful):
        if word.startswith(prefix) and len(bare := word[len(prefix) :]) >= _MIN_LETTERS:
            bare = bare[1:] if bare.startswith("וו") else bare
            least = _MIN_TO_STRIP if prefix in usual else _MIN_TO_STRIP_ANY
            is_sure = len(bare) >= least or prefix.endswith("ה") or bare in _whole_words()
            yield bare, is_sure
            yield from _prefixed(bare, usual, doubtful * (prefix in usual), is_sure=is_sure)


def _prefixed(
    word: str, usual: list[str], doubtful: list[str], *, is_sure: bool
) -> Iterator[tuple[str, bool]]:
    if len(word) < _MIN_LETTERS:
        return
    # Hebrew doubles a first vav after a prefix: ועד, הוועד.
    for spelling in (word, f"ו{word}") if word[0] == "ו" else (word,):
        for prefix in (*usual, *doubtful):
            if not _has_whole_stem(prefix + spelling):
                is_clear = prefix in usual or len(word) >= _MIN_TO_ADD_ANY
                yield prefix + spelling, is_sure and is_clear


def _plain(word: str) -> str:
    # A hamza before a waw is written on either seat: مسؤول, مسئول.
    return fold(word.replace("ئو", "ؤو")).translate(_ARABIC_LETTERS)


def _without_article(word: str) -> str:
    """It may come off twice, so that التزام and الالتزام, which has an article, stay one word."""
    while (article := _ARTICLE.match(word)) and word not in _whole_words():
        # After li-, the article merges with a word's own first lam: للجنة.
        if article[0].endswith("لل") and (with_lam := word[article.end() - 1 :]) in _whole_words():
            return with_lam
        word = word[article.end() :]
    return word


def _has_whole_stem(word: str) -> bool:
    return _ENDINGS.sub("", word) in _whole_stems()


@cache
def _whole_stems() -> frozenset[str]:
    return frozenset(_ENDINGS.sub("", word) for word in _whole_words())


@cache
def _whole_words() -> frozenset[str]:
    arabic = [_plain(word) for word in _ARABIC_WHOLE.split()]
    plurals = (f"{word.removesuffix('ه')}ات" for word in arabic)
    return frozenset([*arabic, *plurals, *_HEBREW_WHOLE.split()])
