"""Lists the folders in a folder, for the owner to choose one to index."""

import os
from typing import NamedTuple

from ..errors import BadArgument, CannotRead, Refused
from ..privacy.policy import Refusal
from ..profile import Profile
from ..support import fs, packages
from ..support.paths import display_path, folded, locate
from .gate import Gate
from .likely_folders import may_choose_folders


class Subfolders(NamedTuple):
    """A folder's resolved path, and the names of the folders in it."""

    path: str
    names: list[str]


def subfolders(profile: Profile, typed_path: str) -> Subfolders:
    """Leaves out hidden folders, and those that the policy refuses."""
    if not may_choose_folders(profile):
        raise Refused(Refusal("not_served").sentence(typed_path))
    located, gate = locate(typed_path, os.path.expanduser("~")), Gate(profile)
    if refusal := profile.policy.refusal(located, folder=True):
        raise Refused(refusal.sentence(located))
    gate.require(located)
    folder = fs.realpath(located)

    def is_offered(name: str) -> bool:
        path = os.path.join(folder, name)
        return (
            not name.startswith((".", "$"))
            and packages.is_folder(path)
            and not profile.policy.refusal(path, folder=True)
            and not gate.refusal(fs.realpath(path))
        )

    try:
        names = fs.listdir(folder)
    except (FileNotFoundError, NotADirectoryError):
        raise BadArgument(f"There is no folder at {display_path(located)}.") from None
    except OSError as error:
        why = f"The system would not let recall list {display_path(located)}: {error.strerror}."
        raise CannotRead(why) from error
    return Subfolders(folder, sorted(filter(is_offered, names), key=folded))
