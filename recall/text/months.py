"""What are the months called? In lower case and without accents."""

_NAMES = (
    "january jan januar janner janvier janv enero ene gennaio janeiro januari stycznia styczen"
    " январь января январе",
    "february feb februar fevrier fevr febrero febbraio fevereiro februari lutego luty"
    " февраль февраля феврале",
    "march mar marz maerz mrz mars marzo marco maart marts marca marzec март марта марте",
    "april apr avril avr abril abr aprile kwietnia kwiecien апрель апреля апреле",
    "may mai mayo maggio maio mei maj maja маи мая мае",
    "june jun juni juin junio giugno junho czerwca czerwiec июнь июня июне",
    "july jul juli juillet juil julio luglio julho lipca lipiec июль июля июле",
    "august aug aout agosto augustus augusti sierpnia sierpien август августа августе",
    "september sep sept septembre septiembre settembre setembro wrzesnia wrzesien"
    " сентябрь сентября сентябре",
    "october oct oktober okt octobre octubre ottobre outubro pazdziernika pazdziernik"
    " октябрь октября октябре",
    "november nov novembre noviembre novembro listopada listopad ноябрь ноября ноябре",
    "december dec dezember dez decembre diciembre dic dicembre dezembro desember grudnia grudzien"
    " декабрь декабря декабре",
)

MONTHS = {name: number for number, names in enumerate(_NAMES, 1) for name in names.split()}
# Without a year or a day beside them, these are more often people, places or other words.
AMBIGUOUS = frozenset(
    "jan mar mars marco marca may mai mayo mei maj maja julio juli augustus ene dic dez".split()
)
