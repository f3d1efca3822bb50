"""Gives a PDF's first page, or a picture, as a thumbnail. None is stored.

It is checked like a page's image, except that what OCR found when indexing stands in for new OCR.
"""

import os
from base64 import b64encode
from typing import cast

from ..indexing.ocr_setup import engine_for
from ..privacy.masking.mask import MASK
from ..profile import Profile
from ..results import Image
from ..support.paths import locate
from ..support.skip_reasons import SECRET_CONTENT
from ..workers import messages, recipes
from ..workers.images.messages import Shown, Wanted
from ..workers.pool import thumbnail_pool
from .gate import Gate
from .live_text import Text, has_picture_text, require_readable, stored_text

# The thumbnails of other rows wait meanwhile.
_SECONDS = 20


def thumbnail(profile: Profile, typed_path: str) -> Image | None:
    """None if there is nothing to draw, or if it has a secret or has yet to be checked for one."""
    path, settings = locate(typed_path, profile.cwd), profile.settings
    resolved = profile.policy.admit(path)
    Gate(profile).require_to_open(path)
    require_readable(profile, path, os.path.basename(resolved))
    job = messages.job_for(resolved, settings, is_page=False)
    wanted = Wanted("", "", "", profile.role == "owner", b"", is_thumbnail=True)
    arguments = job._asdict() | {"path": os.fsencode(resolved)}, wanted._asdict()
    call = messages.RemoteCall("workers.images.show", "show", arguments, _SECONDS, job.memory)
    reply = thumbnail_pool(profile).call(call).result()
    if reply.failure or not (shown := Shown(**reply.value)).image:
        return None
    recipe = recipes.recipe_for(job.name, settings, job.is_page, is_message=False)
    text = stored_text(profile, shown.digest, recipe)
    # What OCR once found may hold a secret, even if the document's text is out of date.
    if _has_secret(text, shown.text_at) if text else has_picture_text(profile, shown.digest):
        return None
    awaits_ocr = not text or text.document.pictures
    if not shown.is_checked and awaits_ocr and engine_for(profile):
        return None
    return cast(Image, shown.image | {"data": b64encode(shown.image["data"]).decode()})


def _has_secret(text: Text, where: str) -> bool:
    own = (passage for passage in text.passages() if passage.where == where)
    return text.document.reason == SECRET_CONTENT or any(MASK in each.text for each in own)
