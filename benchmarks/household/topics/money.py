"""Tax, savings and household sums."""

from ..document import OneOff

DOCUMENTS = (
    OneOff(
        "Money/budget.xlsx",
        50,
        """
Monthly
Category | Planned | Actual
Rent | 1375 | 1375
Groceries | 560 | 612
Energy and water | 175 | 168
Clubs and lessons | 140 | 155
Eating out | 90 | 134
---
Savings goals
Goal | Target | So far
House deposit | 40000 | 23800
Rainy day | 6000 | 4100
""",
    ),
    OneOff(
        "Money/Tax/SA_calc.pdf",
        (1, 1, 24),
        """
Self assessment tax calculation for Owen Pellerin, {date}
Profit from self-employment £19,870. Personal allowance £12,570.
Income tax and National Insurance owed: £2,117.00, due by 31 January.
Two payments on account are also due towards the following year. Interest is charged on late
    payments.
""",
    ),
    OneOff(
        "Money/Tax/Few things before I file.eml",
        (1, 1, 9),
        """
From: Bettina Crowhurst <bettina@example.com>
To: Owen Pellerin <owen@example.com>
Subject: Few things before I file

Owen,
You can claim a sixth of the rent and heating as expenses for working from home, since the studio
    is one room in six. The drawing tablet counts in full. The coffee machine, sadly, does not.
    Please check the attached.
Bettina Crowhurst, accountant
""",
        attachments=(
            (
                "expenses.csv",
                """
Item | Pounds
Drawing tablet | 730
Paper and inks | 214
Website | 96
""",
            ),
        ),
    ),
    OneOff(
        "Money/Tax/ctax.pdf",
        (1, 3, 15),
        """
Wexbridge Borough Council: council tax demand, {date}
14 Larkspur Row is in band C. The charge for {year} to {next_year} is £1,926.00, in ten
    instalments from April.
This pays for social care, police, fire services, libraries and waste collection. Tell us within
    21 days if you move.
""",
    ),
    OneOff(
        "Money/Tax/giving.csv",
        (1, 4, 6),
        """
Charity | Donation | Gift Aid
Wexbridge Food Bank | 120 | yes
Saltmouth Lifeboat Fund | 60 | yes
Hedgehog Haven | 25 | no
""",
    ),
    OneOff(
        "Downloads/AIP_letter.pdf",
        25,
        """
Harrowgild Bank: mortgage agreement in principle, {date}
Dear Ms Thornquist and Mr Pellerin,
From what you have told us, we could lend you up to £285,000 over 27 years, with a deposit of at
    least ten per cent. This is not an offer, and it lasts ninety days. Before you borrow we will
    need three payslips and two years of accounts.
""",
    ),
    OneOff(
        "Money/life cover.pdf",
        (2, 11, 21),
        """
Evenfall Assurance: level term life insurance, policy LT-0927715
Lives assured: Nadia Thornquist and Owen Pellerin. Starts {date}, for twenty years.
We will pay £250,000 on the first death or on diagnosis of a terminal illness. The premium is
    £23.60 a month. The policy has no cash value.
""",
    ),
    OneOff(
        "Mail/Sorry to see you go.eml",
        (1, 2, 3),
        """
From: Ironbark Fitness <members@example.com>
To: Nadia Thornquist <nadia@example.com>
Subject: Sorry to see you go

Hi Nadia,
Your gym membership has been cancelled. After thirty days' notice we will take one last payment of
    £39. Please empty your locker and hand your wristband in at reception.
""",
    ),
    OneOff(
        "Money/junior savers.pdf",
        (2, 4, 12),
        """
Harrowgild Bank: Junior Saver accounts opened {date}
Accounts for Isla and Theo Pellerin pay 3.9 per cent interest, added yearly. Grandparents and
    friends may pay in. Nothing can be withdrawn until the child is eighteen.
""",
    ),
)
