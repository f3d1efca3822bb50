"""Reports the settings that are in force, and the folders that follow from them."""

from dataclasses import asdict

from ..privacy.masking.mask import mask
from ..profile import Profile
from ..results import Config
from ..settings import Settings
from ..support.paths import display_path


def config(profile: Profile) -> Config:
    values, defaults = asdict(profile.settings), asdict(Settings())
    values["server_url"] = mask(values["server_url"])  # a mistaken one may hold a password
    folders = {"home": str(profile.home), "data": str(profile.data)}
    if not profile.settings.server_url:
        folders |= {
            "vault": profile.vault,
            "memory": profile.memory,
            "transcripts": profile.conversations,
        }
    return Config(
        settings={name: list(v) if isinstance(v, tuple) else v for name, v in values.items()},
        changed=[name for name, value in values.items() if value != defaults[name]],
        folders={name: display_path(path) for name, path in folders.items() if path},
    )
