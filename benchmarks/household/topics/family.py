"""School, clubs and family occasions."""

from ..document import OneOff

DOCUMENTS = (
    OneOff(
        "Kids/School/residential letter.pdf",
        60,
        """
Alderbrook Primary School, {date}
Dear parents and carers,
Isla's class will spend three days at Crag Hollow Outdoor Centre next term. The trip includes
    canoeing, climbing and a night walk, and costs £185, which may be paid in three parts.
Children need a sleeping bag, waterproofs, a torch and old trainers. Phones and sweets must stay
    at home. Please return the consent slip by the end of the month.
""",
    ),
    OneOff(
        "Kids/School/IP_report.pdf",
        (1, 7, 12),
        """
Alderbrook Primary School: annual report for Isla Pellerin, {date}
English: Isla reads widely and writes lively stories. Her spelling is sometimes hurried.
Maths: secure in times tables, but she finds fractions hard and should ask for help sooner.
Science: her volcano project was a highlight. Attendance: 97 per cent.
Class teacher: Mr Okonedo-Bright
""",
    ),
    OneOff(
        "Kids/School/TP_report.pdf",
        (1, 7, 12),
        """
Alderbrook Primary School: annual report for Theo Pellerin, {date}
English: Theo has made good progress in phonics. His handwriting needs daily practice.
Maths: he counts confidently and loves building with shapes.
He is kind to others and is learning to wait his turn. Attendance: 94 per cent.
Class teacher: Miss Lindqvist
""",
    ),
    OneOff(
        "Kids/School/uniform.html",
        (2, 8, 14),
        """
Uniform | Alderbrook Primary School
Pupils wear a bottle green jumper, a white polo shirt, grey trousers or a skirt, and black shoes.
The PE kit is a plain white T-shirt, navy shorts and plimsolls. Please label everything.
    Second-hand items are sold on the first Friday of each month.
""",
    ),
    OneOff(
        "Kids/School/PTA minutes.docx",
        (1, 5, 20),
        """
Friends of Alderbrook: minutes of {date}
Present: Nadia (treasurer), Gethin, Sunniva, Mr Okonedo-Bright.
The summer fair will have a tombola, a barbecue and face painting. Gethin will book the bouncy
    castle.
The quiz night raised £612. We agreed to put it towards a shade sail for the playground.
""",
    ),
    OneOff(
        "Mail/Moving up a stage.eml",
        40,
        """
From: Wexbridge Otters <otters@example.com>
To: Nadia Thornquist <nadia@example.com>
Subject: Moving up a stage

Theo has passed stage 3. From next week his swimming lessons are on Saturdays at 9.30 in the main
    pool. He will need goggles and a yellow hat. The fee does not change.
""",
    ),
    OneOff(
        "Kids/party.xlsx",
        (1, 2, 10),
        """
Guests
Guest | Coming | Food notes
Amara | yes | vegetarian
Jonty | yes | no dairy
Wren | no | away
Kasper | yes | anything
---
Costs
Isla's birthday at the trampoline park | 168
Party bags | 27
Pizza | 54
""",
    ),
    OneOff(
        "Kids/volcanoes isla.pptx",
        (1, 3, 18),
        """
Volcanoes
By Isla
---
Why they erupt
Melted rock underground is called magma
Gas pushes it up and it comes out as lava
---
My experiment
Vinegar, baking soda and red colouring
It went on the ceiling
""",
    ),
    OneOff(
        "Documents/Document1.docx",
        (2, 5, 27),
        """
For Saturday
For those who do not know me, I am Owen, the groom's older brother and, after a short shortlist,
    his best man.
When Luc was nine he sold my bicycle to a neighbour and lent me the money to buy it back. He now
    works in finance.
Then he met Marisol, and for the first time we saw him arrive early for something. This is the
    shortest speech you will hear at this wedding, so please raise your glasses.
""",
    ),
    OneOff(
        "Documents/mirror wills.pdf",
        (2, 11, 8),
        """
Fallowby Solicitors, {date}
Summary of the wills of Nadia Thornquist and Owen Pellerin
Each leaves everything to the other. If both die, the estate is held for the children until they
    are 21.
Nadia's sister Freya is appointed guardian of Isla and Theo. The executors are Freya and this
    firm. The originals are kept in our strongroom.
""",
    ),
    OneOff(
        "Documents/xmas list.txt",
        (1, 12, 2),
        """
Present ideas
Mum: bird feeder, decent secateurs. Freya: pottery class voucher. Isla: roller skates.
Theo: dinosaur torch. Luc and Marisol: olive tree. Post the cards by the 12th.
""",
    ),
    OneOff(
        "Documents/allotment.pdf",
        (1, 2, 26),
        """
Wexbridge Allotment Society, {date}
Dear Mr Pellerin,
You have reached the top of the waiting list and we can offer you plot 23B at £48 a year. Bonfires
    are allowed only in winter, hosepipes must be held by hand, and sheds may be no larger than
    six feet by eight. Hens are welcome; cockerels are not.
""",
    ),
)
