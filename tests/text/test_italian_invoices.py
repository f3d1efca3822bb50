"""FatturaPA, which is what most .p7m files hold."""

import pytest
from container_files import read
from hermes_recall.recall.text.document_date import content_dates
from hermes_recall.recall.text.passages import split_text
from hermes_recall.recall.workers.fields import amount_in
from hermes_recall.recall.workers.splitting import masked_passages
from packed_files import signed

BODY = """<FatturaElettronicaBody><DatiGenerali><DatiGeneraliDocumento>
<TipoDocumento>{}</TipoDocumento><Divisa>EUR</Divisa><Data>2026-03-04</Data><Numero>17</Numero>
<ImportoTotaleDocumento>170.80</ImportoTotaleDocumento></DatiGeneraliDocumento></DatiGenerali>
<DatiBeniServizi><DettaglioLinee><PrezzoTotale>140.00</PrezzoTotale></DettaglioLinee>
</DatiBeniServizi><DatiPagamento><DataScadenzaPagamento>2026-04-30</DataScadenzaPagamento>
<ImportoPagamento>142.80</ImportoPagamento></DatiPagamento></FatturaElettronicaBody>"""


@pytest.mark.parametrize(
    ("kinds", "expected"),
    [("TD01", ("170.80", "EUR")), ("TD04", ("-170.80", "EUR")), ("TD01 TD01", None)],
)
def test_a_signed_invoice_has_its_total_and_date(kinds, expected):
    xml = f"<FatturaElettronica>{''.join(map(BODY.format, kinds.split()))}</FatturaElettronica>"
    passages = list(masked_passages(read(signed(xml.encode()), "a.xml.p7m"), 1200, split_text))
    amount = amount_in(passages)
    assert (amount and amount[:2]) == expected
    assert "2026-03-04" in content_dates(passages, "").pack()
