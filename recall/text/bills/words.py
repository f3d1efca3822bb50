"""The words that bills use, in the languages whose dates recall knows."""

import re

from .plain_text import plain


def _any_of(phrases: str) -> re.Pattern[str]:
    """A pattern for any of these, which commas separate. A star stands for the rest of a word.

    A space also matches punctuation, or nothing. Each phrase may use the syntax of a pattern.
    """
    listed = [plain(" ".join(phrase.split())) for phrase in phrases.split(",")]
    either = "|".join(listed).replace(" ", "[ .:/'-]{0,3}").replace("*", f"{_LETTER}*")
    return re.compile(f"(?<!{_LETTER})(?:{either})(?!{_LETTER})")


# Chinese, Japanese and Korean words match anywhere.
_LETTER = "[a-zа-я]"

# What a document calls itself.
BILL = _any_of(
    r"""invoice(?! (?:to|address)), receipt(?! of), (?<!^)(?<!to\s)bill(?! (?:to|of)),
    ^bill(?: (?:no|number|date|summary|for|period)|(?! [a-z])),
    (?:billing|energy|utility|water|gas|electric*) statement, order confirm*, your order,
    booking confirm*, payment confirm*, cash sales?, guest check, folio, *(?<!be)(?<!hoch)rechnung,
    rechnungs (?:nummer|nr|datum), quittung, kassen(?:bon|beleg|zettel), bestellbestätigung,
    ihre bestellung, facture, ticket(?: de caisse)?, reçu, quittance, votre commande,
    note d honoraires, factura, recibo, boleta, tu pedido, fattura, ricevuta, scontrino, bolletta,
    documento commerciale, fatura, nota fiscal, cupom fiscal, *factuur, factuur(?:nummer|datum),
    kassabon, kwitantie, *faktura, faktura(?:nummer|nr), paragon, rachunek, kvitto, kvittering,
    regning, сч[её]т, чек, квитанция, 請求書, 領収, レシート, 发票, 發票, 收据, 收據, 账单, 小票,
    영수증, 청구서, 계산서"""
)
CREDIT = _any_of(
    r"""credit (?:note|memo|invoice), (?<!no\s)refund(?! polic)(?: receipt)?, return receipt,
    gutschrift, storno(?:rechnung|beleg), rechnungskorrektur, *erstattung, ^avoir, facture d avoir,
    note de crédit, remboursement, nota de crédito, factura de abono, reembolso, nota di credito,
    rimborso, credit (?:nota|factuur), kredit (?:nota|faktura), возврат прихода, чек возврата, 返金,
    退款, 红字, 환불"""
)
NOT_A_BILL = _any_of(
    r"""quotation, (?<!please\s)quote, estimate, pro forma, proposal, price list, purchase order,
    (?:bank|card|account|annual|financial|income|pension) statements?, statement of account,
    (?:agreement|contract)(?! (?:no|number|ref*|id|account)), report, budget, pay (?:slip|stub),
    reminder, remittance, delivery note, packing (?:slip|list), template,
    ^(?:invoices|receipts|bills), (?:invoices|receipts|bills)$, expenses?, your (?:basket|cart),
    shopping (?:basket|cart), tax return, (?:loan|mortgage) offer, tenancy, lease$,
    explanation of benefits, angebot, kosten(?:vor)?anschlag, preisliste, kontoauszug,
    *vertrag(?! n), *bericht, *mahnung, zahlungserinnerung, lieferschein,
    (?:gehalts|lohn|entgelt|kreditkarten)abrechnung, rechnungen, devis, relevé de compte,
    contrat(?! n), rapport, bulletin de (?:paie|salaire), relance, bon de livraison, factures,
    presupuesto, cotización, extracto, contrato(?! n), informe, nómina, albarán, facturas,
    preventivo, listino, estratto conto, contratto(?! n), busta paga, sollecito, orçamento, extrato,
    offerte, prijslijst, *afschrift, *overeenkomst, loonstrook, *herinnering, oferta, cennik,
    wyciąg, umowa, offert, tilbud, kontoutdrag, kontoudtog, kontoutskrift, påminnelse, ^договор,
    выписка, смета, коммерческое предложение, прайс, 見積, 契約書, 报价, 合同, 对账单, 견적서,
    계약서"""
)
# These may stand beside the name of a bill.
NOT_FINAL = _any_of("pro forma, template, reminder, remittance, *mahnung, relance, *herinnering")
# Wherever these stand, the document is a bank's statement, a payslip or the like.
NEVER_IN_A_BILL = _any_of(
    """not a bill, minimum payment, (?:opening|closing) balance, (?:neuer|alter) kontostand,
    net pay"""
)
# A sentence that begins so says that nothing is owed. "If your order is cancelled" does not.
_NOT_CHARGED = _any_of(
    r"""(?:(?:your|this|the) (?:[a-z.]+\s)?)?(?:order|booking|reservation|payment|purchase|invoice)
    (?:(?:no|number) )?(?:#?(?:[a-z]+-?)?\d[\w-]+ )?(?:has been|was|is|has)?
    (?:cancell?ed|voided|declined|failed|unsuccessful)(?! (?:within|after|before|less|if)\b),
    we (?:have|ve)? cancell?ed your (?:order|booking|reservation), status (?:cancell?ed|void),
    (?:you|your card) (?:have not been|haven t been|has not been|were not|was not)
    charged(?! [a-z]),
    (?:ihre|deine) (?:bestellung|buchung) (?:#?\d[\w-]+ )?wurde storniert, bestellung storniert,
    votre (?:commande|réservation) (?:#?\d[\w-]+ )?a été annulée, commande annulée,
    (?:tu|su) pedido (?:#?\d[\w-]+ )?(?:ha sido|se ha|fue) (?:cancelado|anulado),
    il tuo ordine (?:#?\d[\w-]+ )?è stato (?:annullato|cancellato), (?:o )?seu pedido foi cancelado,
    (?:je|uw) bestelling is geannuleerd, (?:twoje )?zamówienie zostało anulowane,
    din (?:order|beställning) har (?:avbrutits|annullerats|makulerats), (?:ваш )?заказ отмен[её]н,
    ご?注文[はが]キャンセルされました, (?:您的)?订单已取消, 주문이 취소되었습니다"""
)
CANCELLED = re.compile(
    rf"(?:^(?:subject: (?:fwd?: )?)?|[.!] )(?:{_NOT_CHARGED.pattern})", re.MULTILINE
)

# The labels of figures.
TOTAL = _any_of(
    """total[et]?, comes? to, amount(?= incl*), totaal, totaux, summe, gesamt, betrag, montant,
    importe, importo, bedrag, summa, sum, i alt, suma, razem, łącznie, итого?, всего, сумма, 合 計,
    合 计, 합 계"""
)
GRAND_TOTAL = _any_of(
    """(?:grand|invoice|order|final|bill|gross|rounded) total, total (?:gross|charged|invoice),
    invoice amount, amount charged, (?:rechnungs|gesamt|end|brutto)(?:betrag|summe|preis),
    (?:total|montant) (?:ttc|général), total (?:de la |da )?fa[c]?tur[ae], importe total,
    total da nota, total geral, totale (?:documento|fattura|complessivo), (?:totaal|factuur)bedrag,
    totalbel[oø]p*, totalbeløb, total(?:summa|sum), wartość brutto, 合計金額, 総額, 税込合計,
    領収金額, 价税合计, 总计, 總計, 总金额, 총액, 합계 금액, 총 금액"""
)
DUE = _any_of(
    """(?:amount|amt|balance|total|payment) (?:now )?(?:due|payable|to pay), ^to pay, please pay,
    zu zahlen*, zahlbetrag, à payer, à régler, a pagar, da pagare, a pagare, te betalen, te voldoen,
    do zapłaty, att betala, å betale, at betale, til betaling, к оплате, 請求金?額, 应付, 应收,
    청구 금액, 결제 금액"""
)
PAID = _any_of(
    """(?:amount|total|you) paid, paid amount, payment amount, montant (?:payé|réglé),
    (?:importe|total) pagado, importo pagato, (?:valor|total) pago, 实付"""
)
NEW_CHARGES = _any_of(
    """(?:current|new) charges, charges (?:for )?this (?:period|month|bill), this month s charges"""
)
BROUGHT_FORWARD = _any_of(
    """(?:previous|prior|last|outstanding) (?:balance|bill|statement), balance (?:brought )?forward,
    past due, arrears, saldovortrag, solde (?:précédent|antérieur), saldo (?:anterior|precedente),
    vorig saldo"""
)
# Words that a total's label may have besides, and still be the whole bill's.
FILLER = _any_of(
    """amount, amt, sales?, price, cost, charges?, nett?, your, the, is, of, in, valor, prix,
    brutto, bruto, brut, items?, x"""
)
PART = _any_of(
    """sub total*, zwischen*, sous total, subtotaal, delsumma, parziale, ex, excl*, exkl*, ekskl*,
    before, without, pre tax, netto*, neto, ht, hors, sin, sem, imponibile, imponible, ilíquido,
    без, qty, quantity, count, number, weight, hours, points?, sav(?:ed|ings?), supplies, carried,
    forward, übertrag, previous, last, minimum, late, if, suggested, year, annual, ytd, tender*,
    taxable, (?:due|payable|paid) after, skonto, escompte, 小計, 小计, 税抜"""
)
TAX = _any_of(
    """tax, taxes, vat, gst, hst, sst, mwst, ust, *steuer, tva, iva, btw, moms, mva, ptu, ндс,
    消費税, 税额, 부가세"""
)
WITH = _any_of("inc, incl*, inkl*, with, after, avec, con, com, z, с, med")
ROUNDING = _any_of(
    "round*, rnd, adj*, *rundung, arrondi, redondeo, arrotond*, afronding, *rundning"
)
DISCOUNT = _any_of(
    """disc, discounts?, coupon, voucher, promo*, rabat*, nachlass, remise, descuento, retención,
    irpf, sconto, ritenuta, desconto, korting, скидка, 値引, 优惠, 할인"""
)
REFUNDED = _any_of(
    "refund*, credit(?:ed|s)?, *erstatt*, gutschrift*, rembours*, reembols*, rimbors*"
)
_MEANS = """cash, tender*, visa, master(?: card)?, amex, debit, card, bar, gegeben, ec, girocard,
    *karte*, espèces, cb, carte, efectivo, tarjeta, contant[ei]?, dinheiro, cartão, pin, gotówka,
    karta, kontant*, *kort, *наличны*, картой, 預, 現金, 现金, 현금, 카드"""
MEANS_OF_PAYMENT = _any_of(_MEANS)
PAYMENT = _any_of(
    f"""{_MEANS}, paid, payments?, received, deposit, anzahlung, abschlag*, bezahlt, acompte,
    anticipo, acconto, betaald, aanbetaling, zapłacono"""
)
CHANGE = _any_of(
    """change, rückgeld, zurück, rendu, cambio, resto, troco, wisselgeld, reszta, växel, сдача, 釣,
    找零, 거스름"""
)
TAX_TABLE = _any_of("(?:gst|tax|vat) (?:summary|analysis|breakdown)")
