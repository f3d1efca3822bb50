"""Which files also lie, byte for byte, somewhere else."""

import random
from pathlib import PurePosixPath

_COPIES = {
    "Home/Lease/scan0041.pdf": ("Old laptop/Documents/scan0041.pdf",),
    "Home/Insurance/policy_schedule.pdf": ("Downloads/policy_schedule (1).pdf",),
    "Home/Manuals/DW-460_EN.pdf": ("Downloads/DW-460_EN.pdf",),
    "Money/budget.xlsx": ("Desktop/Copy of budget.xlsx",),
    "Kids/School/residential letter.pdf": ("Downloads/letter-to-parents.pdf",),
    "Recipes/Nana's cake.docx": ("Old laptop/Documents/Copy of Nana's cake.docx",),
    "Travel/Lisbon/eticket.pdf": ("Downloads/eticket (2).pdf", "Desktop/to print/eticket.pdf"),
    "Work/Nadia/CV/Nadia CV FINAL.docx": ("Desktop/Copy of Nadia CV FINAL.docx",),
    "Work/Nadia/allhands_v4.pptx": ("Downloads/allhands_v4.pptx",),
    "Car/scan0027.pdf": ("Old laptop/Documents/scan0027.pdf",),
}
_OFTEN_DOWNLOADED = ("Bills/Electricity/", "Money/Bank/", "Work/Nadia/Payslips/")


def paths_of(path: str) -> tuple[str, ...]:
    """The path itself, then the paths of its copies."""
    if path.startswith(_OFTEN_DOWNLOADED) and random.Random(f"copy {path}").random() < 0.12:
        return (path, f"Downloads/{PurePosixPath(path).stem} (1).pdf")
    return (path, *_COPIES.get(path, ()))
