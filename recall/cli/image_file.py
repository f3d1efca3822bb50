"""Saves the image of `recall open --image FILE`."""

import io
import os
from base64 import b64decode

from ..api.responses import Result
from ..errors import BadArgument
from ..support import fs
from ..support.wording import add_note

_KINDS = {".png": "png", ".jpg": "jpeg", ".jpeg": "jpeg"}


def save_image(result: Result, typed_path: str) -> Result:
    """The result with the file's path in place of the image's data. No file is ever replaced."""
    if not (image := dict(result.get("image", {}))):
        return result
    path = os.path.abspath(os.path.expanduser(typed_path))
    data = b64decode(image.pop("data"))
    kind = _KINDS.get(os.path.splitext(path)[1].lower())
    if kind and image["mime_type"] != f"image/{kind}":
        data, image["mime_type"] = _converted(data, kind), f"image/{kind}"
    try:
        with open(fs.extended(path), "xb") as file:
            file.write(data)
    except FileExistsError:
        raise BadArgument(f"{path} exists already. Give --image a new name.") from None
    except OSError as error:
        raise BadArgument(f"{path} cannot be written: {error.strerror}.") from error
    saved = {**result, "image": image | {"path": path}}
    add_note(saved, f"Saved {result['where']} to {path}.")
    return saved


def _converted(data: bytes, kind: str) -> bytes:
    from PIL import Image

    Image.open(io.BytesIO(data), formats=["PNG", "JPEG"]).save(
        file := io.BytesIO(), kind, quality=90
    )
    return file.getvalue()
