"""The rented house: its insurance, repairs, purchases and manuals."""

from ..document import OneOff

DOCUMENTS = (
    OneOff(
        "Home/Insurance/policy_schedule.pdf",
        (1, 3, 4),
        """
Thatchwell Insurance: home contents policy schedule
Policy number HC-4471-9920. Issued {date} to Nadia Thornquist and Owen Pellerin.
Contents at 14 Larkspur Row are insured up to £55,000 against fire, theft, storm and escape of
    water. The annual premium is £214.80.
Bicycles are covered away from the home up to £900 each, provided that they were locked to a fixed
    object when stolen. Jewellery worth more than £1,500 must be listed separately.
The excess is £150 for each claim, or £350 for escape of water. We do not cover wear, damage by
    pets, or loss while the house has been empty for more than 45 days.
Report a theft to the police within 24 hours and keep the crime reference.
""",
    ),
    OneOff(
        "Home/Insurance/claim outcome.pdf",
        (1, 11, 19),
        """
Thatchwell Insurance, claims department
{date}. Claim CLM-208841.
Dear Ms Thornquist,
We have finished assessing the damage to your rug and bookcase caused by the burst pipe under the
    bath. After the excess we will pay £1,180.00 into your account within five working days. The
    ceiling is part of the building and is a matter for your landlord.
""",
    ),
    OneOff(
        "Home/Lease/checkin.docx",
        (3, 3, 1),
        """
Inventory and schedule of condition
14 Larkspur Row, inspected {date} by Oakhanger Lettings.
Hall: walls freshly painted, one scuff behind the door. Living room: beige carpet with an existing
    wine stain near the window, curtains clean.
Kitchen: oven clean, chip in the worktop left of the sink, fridge shelf cracked. Bathroom: sealant
    discoloured, fan noisy.
Bedrooms: good order throughout. Garden: lawn cut, shed door does not close.
Meter readings on moving in: electricity 18342, water 0761.
""",
    ),
    OneOff(
        "Home/Lease/DPC_certificate.pdf",
        (3, 3, 9),
        """
Safehold Deposit Scheme
Certificate of protection, {date}
Your tenancy deposit of £1,585.00 for 14 Larkspur Row is protected under reference SDS-771204.
    When you move out, either side may ask for repayment. If you disagree about deductions, our
    adjudicator will decide free of charge.
""",
    ),
    OneOff(
        "Mail/Re Re back bedroom.eml",
        (1, 1, 22),
        """
From: Priya Oakhanger <lettings@example.com>
To: Nadia Thornquist <nadia@example.com>
Subject: Re: Re: back bedroom

Hello Nadia,
Thanks for the photos of the black mould behind Theo's wardrobe. The landlord thinks the damp
    comes from a blocked gutter. A roofer will call on Thursday, and we will lend you a
    dehumidifier until the wall has dried and can be repainted.
Priya
""",
    ),
    OneOff(
        "Mail/Quote as discussed.eml",
        130,
        """
From: Dov Harkaway <dov@example.com>
To: Owen Pellerin <owen@example.com>
Subject: Quote as discussed

Hi Owen, good to meet you on Saturday. My price is attached. I could start in three weeks.
Dov
""",
        attachments=(
            (
                "Q1187.pdf",
                """
Harkaway Landscapes, quotation 1187, {date}
Take down the storm-damaged garden fence and put up nine larch panels on concrete posts, with a
    new side gate. Labour, materials and waste removal: £2,340.00.
""",
            ),
        ),
    ),
    OneOff(
        "Home/Manuals/DW-460_EN.pdf",
        (3, 4, 2),
        """
Norrvik DW-460 dishwasher: instructions for use
Before first use, fill the salt container and the rinse aid dispenser. Set the water hardness to
    match your supply.
Loading: put pans and plates in the lower basket and glasses in the upper one. Check that both
    spray arms turn freely. Wood, pewter and sharp knives should be washed by hand.
Programmes: Eco 50 takes three hours and uses the least energy. Intensive 70 is for burnt dishes.
    Quick 45 does not dry.
Care: twist out the filter every week and rinse it under the tap. Wipe the door seal monthly.
Fault codes
E11: no water is coming in. Open the tap and straighten the hose.
E24: the machine does not drain. Clean the filter and remove anything caught under the pump cover.
E30: water in the base. Turn off the supply and call for service.
""",
    ),
    OneOff(
        "Home/Manuals/wm8_user_guide.pdf",
        (2, 6, 11),
        """
Norrvik WM8 washing machine: user guide
Remove the four transit bolts before use and level the feet, or the drum will shake when it spins.
Cottons takes up to 8 kg, Wool 2 kg. Use the left compartment for detergent and the middle one for
    softener.
To turn the child lock on or off, hold Temp and Spin together for three seconds. The door stays
    shut for two minutes after a wash.
Fault F05 means the pump is blocked: open the flap at the bottom and have a towel ready. Run an
    empty hot wash every month.
""",
    ),
    OneOff(
        "Downloads/TH2-quickstart.pdf",
        (2, 10, 20),
        """
Hearthling TH2 thermostat
Turn the dial to change the temperature until the next scheduled period. Press Menu to set up to
    six periods a day.
Holiday mode keeps the house at 7 degrees to protect the pipes from frost, and starts the heating
    again on the day you return.
When the display flashes, replace the two AA batteries. To pair with the receiver, hold its button
    until the light turns amber.
""",
    ),
    OneOff(
        "Downloads/order_confirmation.html",
        (2, 2, 17),
        """
Thank you for your order | Loom and Larch
Order LL-90315, placed {date}
Fenwick three-seat sofa in moss green velvet, £1,249.00, delivered to the room of your choice in
    six weeks.
The frame is guaranteed for ten years and the cushions for two. Please measure your doorways
    before delivery.
""",
    ),
    OneOff(
        "Scans/IMG_2207.pdf",
        (1, 8, 30),
        """
Circuit Yard, Wexbridge branch
Sales receipt {date}
Aster 14 laptop, 16 GB, serial number AS14X77302 | £899.00
Three-year extended warranty | £79.00
Keep this receipt as proof of purchase. The warranty covers the screen and battery but not spilled
    liquids.
""",
    ),
    OneOff(
        "Home/bins.txt",
        200,
        """
Black bin: every other Tuesday. Recycling and food caddy: every Tuesday, out by 7.
Glass goes in the green box. Garden waste is collected on Fridays from spring to autumn.
The tip needs a booking, and takes paint only at weekends.
""",
    ),
    OneOff(
        "Desktop/notes for house sitter.md",
        (1, 7, 25),
        """
# While we are away
Biscuit gets one scoop morning and evening, and no grapes ever. His lead is by the back door.
The stopcock is under the stairs behind the hoover. The fuse box is above the front door.
Please water the tomatoes daily. Mrs Adeyemi-Holt at number 16 knows you are here.
""",
    ),
    OneOff(
        "Home/Untitled spreadsheet.xlsx",
        (2, 4, 8),
        """
Sheet1
Room | Paint colour | Finish | Litres
Hall | Oat Milk | matt | 5
Isla's bedroom | Sea Glass | matt | 2.5
Theo's bedroom | Marmalade | matt | 2.5
Kitchen | Chalk Path | eggshell | 5
""",
    ),
    OneOff(
        "Home/removals.pdf",
        (3, 2, 20),
        """
Tuckett and Daughters Removals
Booking confirmed {date}
Three movers and one van from 3 Cinder Court to 14 Larkspur Row, arriving at 8 am. Forty boxes
    will be dropped off the week before. The piano is included. Price £760.00, payable on the day.
""",
    ),
)
