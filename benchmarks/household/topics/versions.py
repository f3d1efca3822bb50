"""Contracts and a CV, each as drafts and as the version that counts."""

from ..document import OneOff

_LEASE = """
Tenancy agreement%(status)s
This lease of 14 Larkspur Row, Wexbridge, is between Gerald Mossop (the landlord), acting through
    Oakhanger Lettings, and Nadia Thornquist and Owen Pellerin (the tenants).
1. The term is twelve months from 1 March {year}, and continues monthly afterwards.
2. The rent is £%(rent)s a month, paid in advance on the first day of the month.
3. The deposit will be held in an approved scheme.
4. %(pets)s
5. The tenants pay for energy, water, broadband and council tax, and keep the garden tidy.
6. The landlord maintains the roof, drains, wiring and boiler, and insures the building.
7. The landlord may enter to inspect after giving a day's warning in writing.
8. The tenants may not sublet, smoke indoors or redecorate without consent.
9. After the first year, either side may end the tenancy with two months' notice.
%(ending)s
"""
_BOOK_CONTRACT = """
Illustration contract%(status)s
Between Marlowe & Finch Books (the publisher) and Owen Pellerin (the illustrator).
The illustrator will supply a cover and twenty drawings for The Lighthouse Mice within six months.
The publisher will pay an advance of £%(advance)s and a royalty of %(royalty)s per cent.
The illustrator keeps the copyright and the original artwork. Rights return to him if the book is
    out of print for two years.
%(ending)s
"""
_CHILDCARE = """
Childminding agreement%(status)s
Rosalind Tibbet, childminder, will collect Theo from school on %(days)s and mind him until six.
The fee is £6.50 an hour, including a snack. Late collection costs £5 for each quarter of an hour.
Either side may end the agreement with four weeks' notice.
%(ending)s
"""
_CV = """
Nadia Thornquist%(status)s
Curriculum vitae. nadia@example.com
%(profile)s
Brightfen Logistics: operations manager, leading forty staff across two depots.
Corvid Parcels: transport planner, then shift supervisor.
Education: BSc Geography, University of Carrow. Languages: English, Swedish and some Spanish.
%(ending)s
"""
_ONE_DOG = "The tenants may keep one dog, and will have the carpets cleaned when they leave."

DOCUMENTS = (
    OneOff(
        "Home/Lease/Lease draft.docx",
        (3, 2, 2),
        _LEASE
        % {
            "status": " (draft)",
            "rent": "1,425",
            "pets": "No animals may be kept.",
            "ending": "For discussion. Not yet agreed.",
        },
    ),
    OneOff(
        "Home/Lease/LeaseFinal_v2.docx",
        (3, 2, 9),
        _LEASE
        % {
            "status": " (second draft)",
            "rent": "1,395",
            "pets": _ONE_DOG,
            "ending": "[Nadia: ask them to come down on the rent.] Signatures: ________ ________",
        },
    ),
    OneOff(
        "Home/Lease/scan0041.pdf",
        (3, 2, 16),
        _LEASE
        % {
            "status": "",
            "rent": "1,375",
            "pets": _ONE_DOG,
            "ending": "Signed on {date} by G. Mossop, N. Thornquist and O. Pellerin.",
        },
    ),
    OneOff(
        "Work/Owen/Contracts/MF contract v1.docx",
        (1, 2, 6),
        _BOOK_CONTRACT
        % {
            "status": " - DRAFT",
            "advance": "3,000",
            "royalty": "3",
            "ending": "Subject to approval.",
        },
    ),
    OneOff(
        "Work/Owen/Contracts/MF contract v2 OP comments.docx",
        (1, 2, 13),
        _BOOK_CONTRACT
        % {
            "status": " - DRAFT",
            "advance": "3,600",
            "royalty": "3",
            "ending": "[Owen: the royalty is still too low.]",
        },
    ),
    OneOff(
        "Work/Owen/Contracts/MF contract countersigned.pdf",
        (1, 2, 27),
        _BOOK_CONTRACT
        % {
            "status": "",
            "advance": "3,600",
            "royalty": "5",
            "ending": "Signed by both parties on {date}.",
        },
    ),
    OneOff(
        "Kids/childminder agreement.docx",
        (2, 8, 18),
        _CHILDCARE
        % {
            "status": " (draft)",
            "days": "[days to be confirmed]",
            "ending": "Please read and send me any changes.",
        },
    ),
    OneOff(
        "Kids/childminder agreement (2).pdf",
        (2, 8, 29),
        _CHILDCARE
        % {
            "status": "",
            "days": "Tuesdays and Thursdays",
            "ending": "Signed {date}: R. Tibbet, N. Thornquist.",
        },
    ),
    OneOff(
        "Old laptop/Documents/CV old.docx",
        (3, 1, 20),
        _CV
        % {
            "status": "",
            "profile": "A planner who is good with people and timetables.",
            "ending": "Interests: running, choir.",
        },
    ),
    OneOff(
        "Work/Nadia/CV/Nadia CV draft.docx",
        (1, 9, 8),
        _CV
        % {
            "status": " - draft",
            "profile": "[Write a better opening here.]",
            "ending": "To do: add figures and referees.",
        },
    ),
    OneOff(
        "Work/Nadia/CV/Nadia CV FINAL.docx",
        (1, 9, 21),
        _CV
        % {
            "status": "",
            "profile": "An operations leader with fourteen years in freight and warehousing.",
            "ending": "Cut transport costs by a tenth. References on request.",
        },
    ),
)
