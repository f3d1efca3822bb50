"""The family car."""

from ..document import OneOff

DOCUMENTS = (
    OneOff(
        "Car/scan0027.pdf",
        (3, 6, 17),
        """
Brackenridge Motors: used vehicle sales agreement, {date}
Halden Tourer estate, diesel, blue, registration WX68 KLP, 41,200 miles, one previous owner.
Price £11,450.00, less £1,900.00 for your hatchback in part exchange.
Sold to Owen Pellerin with a six-month warranty on the engine and gearbox.
""",
    ),
    OneOff(
        "Car/MOT.pdf",
        95,
        """
MOT test certificate, {date}
Halden Tourer, WX68 KLP. Mileage 68,914. Result: pass.
Advisories: both front tyres are close to the legal limit; slight corrosion on the exhaust; small
    chip in the windscreen outside the driver's view.
""",
    ),
    OneOff(
        "Car/doc00318.pdf",
        (1, 10, 7),
        """
Gudgeon Lane Garage: invoice 7734, {date}
Customer reports slipping on hills. Replaced clutch and flywheel, bled the system and road tested.
Parts £612.50. Labour £360.00. Total £972.50.
Parts and labour are guaranteed for twelve months.
""",
    ),
    OneOff(
        "Car/letter to council.docx",
        (1, 4, 29),
        """
Penalty charge notice WB40917733
{date}
I wish to appeal against this parking fine. The ticket machine in Corn Street was out of order,
    and the sign for paying by phone was hidden by scaffolding. I enclose photographs taken at the
    time, and ask that you cancel the charge.
Nadia Thornquist
""",
    ),
    OneOff(
        "Car/membership.html",
        220,
        """
Welcome to Waymark Rescue
Your breakdown cover began on {date}. It includes roadside repair, help at home and towing to any
    address on the mainland.
If you stop on a motorway, get out on the left and wait behind the barrier before calling us.
    Putting in the wrong fuel is not covered.
""",
    ),
    OneOff(
        "Car/mileage.csv",
        (1, 12, 18),
        """
Month | Journey | Purpose | Miles
February | Wexbridge to Carrow | book fair | 184
May | Wexbridge to Hollowell | client meeting | 62
September | Wexbridge to Saltmouth | school workshop | 118
""",
    ),
)
