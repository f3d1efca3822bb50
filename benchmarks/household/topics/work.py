"""Nadia's job and Owen's illustration business."""

from ..document import OneOff

DOCUMENTS = (
    OneOff(
        "Work/Nadia/allhands_v4.pptx",
        (1, 10, 14),
        """
Moving the warehouse to Carrow Park
Operations all-hands, {date}
---
Why move
The Dock Road site is full
Twelve loading bays instead of five
---
Timeline
Racking goes in first
Stock moves over two weekends
---
What it means for you
No job losses
A free shuttle bus from the station
""",
    ),
    OneOff(
        "Work/Nadia/QBR.pptx",
        85,
        """
Quarterly business review
Nadia Thornquist, {date}
---
Late deliveries
Down from 7.1 to 4.3 per cent
Main causes: driver shortage and wrong postcodes
---
Next quarter
Trial four electric vans
Retender the pallet contract
""",
    ),
    OneOff(
        "Work/Nadia/new starters.pptx",
        (2, 9, 4),
        """
Welcome to Brightfen
Induction for warehouse staff
---
Staying safe
Wear boots and a bright vest
Keep to the walkways: forklifts have priority
---
Your first week
Meet your buddy
Manual handling course on day two
""",
    ),
    OneOff(
        "Work/Nadia/handbook.pdf",
        (2, 1, 30),
        """
Brightfen Logistics staff handbook
Hours. Office staff work 37.5 hours a week and may work from home on two days, by agreement with
    their manager.
Annual leave. You have 27 days of holiday plus public holidays. Up to five unused days may be
    carried over, and must be taken by the end of March.
Sickness. Phone your manager before nine. After seven days we need a doctor's note. Full pay
    continues for eight weeks.
Family leave. Maternity and adoption leave are paid in full for eighteen weeks. Everyone may take
    three paid days a year to care for a dependant.
Expenses. Claim within sixty days, with receipts. Travel by standard class rail where you can.
Gifts. Declare anything from a supplier worth more than £30.
Concerns. Speak to your manager first. If that is not possible, write to the people team, who will
    reply in five working days.
""",
    ),
    OneOff(
        "Work/Nadia/PDR form.docx",
        (1, 12, 5),
        """
Performance review: Nadia Thornquist, {date}
Rating: exceeds expectations. Nadia kept the depot running through the floods and is trusted by
    the drivers.
To develop: delegate more, and say no to meetings. Objectives: finish the project management
    course and mentor one team leader.
Reviewer: Callum Desrosiers
""",
    ),
    OneOff(
        "Work/Nadia/Confidential.eml",
        (1, 12, 15),
        """
From: Callum Desrosiers <callum@example.com>
To: Nadia Thornquist <nadia@example.com>
Subject: Confidential

Nadia, the board agreed this morning. The letter is attached. Well deserved!
Callum
""",
        attachments=(
            (
                "letter.docx",
                """
Promotion to Head of Operations
We are pleased to confirm your promotion. Your salary will rise to £46,500, and your notice period
    becomes three months. Your other terms are unchanged.
""",
            ),
        ),
    ),
    OneOff(
        "Work/Nadia/Book1.xlsx",
        70,
        """
Comparison
Pallet supplier | Price each | Lead time in days | Notes
Ashgrove Timber | 8.4 | 5 | takes back broken ones
Palletine | 7.9 | 12 | minimum order 500
Reloop | 6.2 | 7 | recycled, quality varies
""",
    ),
    OneOff(
        "Work/Owen/rates.md",
        180,
        """
# What I charge
Day rate £320. Book covers from £1,100. Editorial spots £140 each.
Rush jobs add a quarter. If a job is cancelled after sketches, the kill fee is half.
Never hand over copyright without doubling the price.
""",
    ),
    OneOff(
        "Work/Owen/pitch.pptx",
        (1, 6, 9),
        """
The Badger Who Could Not Dig
A picture book by Owen Pellerin
---
The story
Bramwell is afraid of the dark
He builds a treehouse instead, and saves the sett from a flood
---
Format
32 pages, ages three to six
Ink and watercolour
""",
    ),
    OneOff(
        "Work/Owen/Overdue again.eml",
        (1, 8, 19),
        """
From: Owen Pellerin <owen@example.com>
To: Tidewrack Magazine <accounts@example.com>
Subject: Overdue again

Hello,
This is my third reminder that my June invoice is still unpaid. Unless it is settled within a week
    I will add late payment interest and stop work on the autumn issue.
Owen
""",
    ),
)
