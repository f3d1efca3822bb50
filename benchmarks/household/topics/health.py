"""Doctors, the dentist, the optician and the vet."""

from ..document import OneOff

DOCUMENTS = (
    OneOff(
        "Health/scan0052.pdf",
        (1, 5, 13),
        """
Wexbridge General Hospital, orthopaedic clinic
{date}. Patient: Owen Pellerin. Hospital number WX5530981.
The MRI of the left knee shows a small tear of the medial meniscus. The ligaments are intact. He
    twisted it playing five-a-side and still has pain on stairs.
I do not recommend surgery at present. I have referred him for twelve weeks of physiotherapy and
    will see him again if the joint locks.
Ms H. Varga-Lowe, consultant
""",
    ),
    OneOff(
        "Health/HEP_pellerin.pdf",
        (1, 6, 3),
        """
Stride Physiotherapy: home programme for Owen
Do these exercises once a day to strengthen the knee.
Straight leg raises: three sets of ten. Wall sits: hold for thirty seconds, five times. Step-ups:
    two sets of twelve. Hamstring stretch: one minute each side.
Mild aching is normal. Use ice if it swells. Cycling is fine, but no running for eight weeks.
""",
    ),
    OneOff(
        "Health/results.pdf",
        75,
        """
Millrace Surgery: blood test results
Nadia Thornquist, sample taken {date}
Haemoglobin 118 g/L, slightly low. Ferritin 11, low. Vitamin D 62, adequate. Thyroid normal.
    Cholesterol 4.6.
Comment: iron deficiency. Take one ferrous fumarate tablet a day with orange juice rather than
    tea, and repeat the test in three months.
""",
    ),
    OneOff(
        "Health/Theo action plan.pdf",
        (1, 9, 2),
        """
Allergy action plan for Theo Pellerin, {date}
Theo is allergic to peanuts and cashews.
Mild reaction (itchy mouth, rash, swollen lips): give 5 ml of cetirizine and stay with him.
Severe reaction (wheeze, trouble swallowing, faintness): lay him down, use the adrenaline pen in
    the outer thigh and call an ambulance. One pen is kept in the school office.
""",
    ),
    OneOff(
        "Health/red book summary.docx",
        (2, 1, 15),
        """
Immunisation record: Isla Pellerin
Six-in-one: three doses as a baby. MMR: both doses given. Pre-school booster, including tetanus
    and polio: given. Flu nasal spray: every autumn at school.
Had chickenpox aged four. No reactions to any vaccine. Copied out on {date}.
""",
    ),
    OneOff(
        "Scans/Scan 7.pdf",
        160,
        """
Bridge Street Dental
Treatment estimate for Nadia Thornquist, {date}
Root canal, lower right molar | £495.00
Porcelain crown | £640.00
Total | £1,135.00
Three appointments will be needed. The estimate is valid for ninety days.
""",
    ),
    OneOff(
        "Scans/Scan 3.pdf",
        (2, 9, 23),
        """
Clearwater Opticians
Spectacle prescription for Owen Pellerin, eye test of {date}
Right: sphere -2.25, cylinder -0.50, axis 175. Left: sphere -2.00. Pupil distance 63 mm.
Glasses to be worn for driving. Eyes healthy. Next test in two years.
""",
    ),
    OneOff(
        "Biscuit/vet card.pdf",
        (1, 4, 16),
        """
Paws End Veterinary Practice
Biscuit, male beagle cross, 13.2 kg. Microchip 900118000472913.
Booster vaccination against distemper, parvovirus and leptospirosis given {date}. Worming tablet
    every three months. He could do with losing a kilo.
""",
    ),
    OneOff(
        "Biscuit/Your booking.eml",
        (2, 7, 5),
        """
From: Barkhurst Kennels <kennels@example.com>
To: Owen Pellerin <owen@example.com>
Subject: Your booking

We look forward to having Biscuit for nine nights at £24 a night. Drop your dog off before noon
    with his own food and blanket. He must have had the kennel cough spray two weeks before his
    stay.
""",
    ),
)
