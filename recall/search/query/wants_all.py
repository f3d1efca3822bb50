"""Tells a query that asks for all of something, or for a count or total over many documents."""

import re

_PAPERS = (
    r"(?:receipts|invoices|bills|statements|pay ?slips|e-?mails|mails|messages|letters|documents"
    r"|files|pdfs|scans|contracts|orders|tickets|spreadsheets|photos|papers|notes|reports|expenses"
    r"|purchases|payments|rechnungen|belege|quittungen|kassenbons|dokumente|dateien|factures|reçus"
    r"|fichiers|facturas|recibos|documentos|archivos|faturas|fatture|ricevute|documenti|facturen)"
)
_PAPER = r"(?:receipt|invoice|bill|statement|pay ?slip|e-?mail|message|letter|document|file|pdf)"
_ALL = r"(?:all|list|alle|toutes|tous|todas|todos|tutte|tutti)"
_COUNT = (
    r"(?:how many|count|number of|total|sum|add up|wie viele|summe|combien|somme|cu[aá]nt[ao]s"
    r"|suma|quant[aeio]s?|totale|hoeveel|totaal)"
)
_FEW_WORDS = r"(?:\W+\w+){0,4}?\W+"
_WANTS_ALL = re.compile(
    rf"\b(?:(?:{_ALL}|{_COUNT}){_FEW_WORDS}{_PAPERS}"
    rf"|every(?:\W+\w+){{0,2}}?\W+{_PAPER}"
    rf"|{_PAPERS}\b.{{0,80}}\b(?:total|sum|altogether|insgesamt)"
    r"|everything (?:from|about|in|I|we)"
    r"|(?:how much|what) (?:did|have|do) (?:I|we) spen[dt]|total (?:I |we )?spen(?:t|d|ding)"
    rf"|(?:what|which)(?: \w+)? (?:did|have) (?:I|we) (?:save|download|scan|add|edit|change)\w*"
    r")\b",
    re.IGNORECASE,
)


def wants_all(query: str) -> bool:
    return bool(_WANTS_ALL.search(query))
