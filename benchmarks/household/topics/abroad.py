"""Papers in German, French and Spanish."""

from ..document import OneOff

DOCUMENTS = (
    OneOff(
        "Travel/Schwarzwald/Buchung_4471.pdf",
        (2, 1, 19),
        """
Ferienhof Tannenruh: Buchungsbestätigung vom {numeric}
Sehr geehrte Familie Pellerin,
gern bestätigen wir Ihnen die Ferienwohnung Auerhahn im Schwarzwald für sieben Nächte. Der Preis
    beträgt 840,00 Euro zuzüglich Kurtaxe. Die Anreise ist ab 15 Uhr möglich. Bettwäsche und
    Handtücher sind vorhanden, Hunde sind willkommen.
""",
    ),
    OneOff(
        "Travel/Schwarzwald/scan0063.pdf",
        (2, 4, 10),
        """
Kinderarztpraxis Dr. Wendelin Rauschke
Rechnung vom {numeric} für Theo Pellerin
Diagnose: Mittelohrentzündung rechts mit Fieber. Untersuchung, Beratung und Rezept für ein
    Antibiotikum: 68,40 Euro.
Betrag dankend erhalten. Bitte reichen Sie die Rechnung bei Ihrer Reiseversicherung ein.
""",
    ),
    OneOff(
        "Documents/France/courrier.pdf",
        (1, 10, 23),
        """
Étude de Maître Aubépine Lorrain, notaire
Le {numeric}. Objet : succession de Madame Odile Pellerin
Monsieur,
Votre tante vous a légué, ainsi qu'à votre frère, sa maison de Saint-Elouan. Les droits de
    succession devront être réglés dans les six mois. Merci de nous retourner la procuration
    signée avec une copie de votre acte de naissance.
""",
    ),
    OneOff(
        "Recipes/de maman.txt",
        (3, 11, 12),
        """
Tarte aux pommes
Étaler une pâte brisée et la couvrir de compote. Disposer cinq pommes en fines lamelles,
    saupoudrer de sucre et parsemer de beurre. Cuire quarante minutes à four chaud. Servir tiède
    avec de la crème fraîche.
""",
    ),
    OneOff(
        "Downloads/contrato_88213.pdf",
        (2, 5, 25),
        """
Autos Almendral: contrato de alquiler de coche, {numeric}
Conductora: Nadia Thornquist. Recogida y devolución en el aeropuerto de Sevilla.
Cuatro días con kilometraje ilimitado y dos sillas infantiles: 196,00 euros. Se retiene una fianza
    de 600 euros. El vehículo debe devolverse con el depósito lleno.
""",
    ),
    OneOff(
        "Mail/Nos casamos.eml",
        (2, 2, 12),
        """
From: Marisol Quintanar <marisol@example.com>
To: Nadia Thornquist <nadia@example.com>
Subject: ¡Nos casamos!

Querida Nadia:
Luc y yo os invitamos a nuestra boda a finales de mayo, en una finca cerca de Sevilla. La
    ceremonia empieza a las seis y habrá autobús desde el centro. ¿Querrá Isla llevar los anillos?
Un abrazo, Marisol
""",
    ),
)
