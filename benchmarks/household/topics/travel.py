"""Trips taken and planned."""

from ..document import OneOff

DOCUMENTS = (
    OneOff(
        "Travel/Lisbon/eticket.pdf",
        (1, 3, 11),
        """
Petrel Air: electronic ticket, issued {date}
Booking reference QX7R4M. Passengers: Nadia, Owen, Isla and Theo.
Flight PT412 to Lisbon, 28 July {year}, departs 07:05. Flight PT415 home, 6 August, departs 18:40.
Baggage allowance: one 20 kg suitcase and one small cabin bag each. Bag drop closes 45 minutes
    before departure. Total paid £1,064.40.
""",
    ),
    OneOff(
        "Travel/Lisbon/Reservation confirmed.eml",
        (1, 3, 14),
        """
From: Casa do Pátio <patio@example.com>
To: Nadia Thornquist <nadia@example.com>
Subject: Reservation confirmed

Dear Nadia,
Your apartment in Alfama, Lisbon, is reserved for nine nights. Check-in is from 3 pm, and Inês
    will meet you at the door. It is on the third floor with no lift. The city tax is paid in cash
    on arrival.
""",
    ),
    OneOff(
        "Travel/Lisbon/ideas.md",
        (1, 6, 29),
        """
# Things to do in Lisbon
- The aquarium, early, before the queues
- Day trip to Sintra by train
- Custard tarts in Belém
- Ride the old tram uphill and walk down
- A beach day if it is too hot for anything else
""",
    ),
    OneOff(
        "Mail/Your case 55102.eml",
        (1, 9, 17),
        """
From: Petrel Air <care@example.com>
To: Owen Pellerin <owen@example.com>
Subject: Your case 55102

Dear Mr Pellerin,
We are sorry that flight PT415 was delayed by five hours owing to a technical fault. We will pay
    compensation of £880.00 for your party, and refund the meals you bought at the airport.
""",
    ),
    OneOff(
        "Travel/cert_annual.pdf",
        (1, 3, 20),
        """
Farwander annual travel insurance: family certificate FW-3300918
Cover starts {date} and applies in Europe for trips of up to 31 days.
Medical expenses up to £5 million. Cancellation up to £3,000 each. Lost baggage up to £1,200.
Skiing and other winter sports are not covered unless you add them. Declared condition: nut
    allergy.
""",
    ),
    OneOff(
        "Travel/camping list.txt",
        (2, 7, 30),
        """
Camping: what to pack
Tent, pegs, mallet, four sleeping bags, air beds AND THE PUMP
Stove, gas, matches, kettle, washing-up bowl
Head torches, midge spray, wellies, dog towel, cards for when it rains
""",
    ),
    OneOff(
        "Travel/scotland costs.xlsx",
        (2, 8, 22),
        """
Who owes what
Item | Paid by | Pounds
Ferry to Mull | Freya | 96
Campsite | Nadia | 210
Diesel | Owen | 143
Whale watching boat | Freya | 180
Split between two families | Freya owes | 38.5
""",
    ),
    OneOff(
        "Downloads/application_receipt.pdf",
        110,
        """
Passport application received, {date}
Applicant: Isla Pellerin. Child renewal. Reference PEX-6620-1174.
Send us the old passport in a plain envelope. Someone who has known you for two years must confirm
    the photo. Do not book travel until the new one arrives.
""",
    ),
)
