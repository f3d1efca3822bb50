"""Saves the image of `recall open --image FILE`."""

import os
from base64 import b64decode

from ..api.responses import Result
from ..errors import BadArgument
from ..support import fs
from ..support.wording import add_note


def save_image(result: Result, typed_path: str) -> Result:
    """The result with the file's path in place of the image's data. No file is ever replaced."""
    if not (image := dict(result.get("image", {}))):
        return result
    path = os.path.abspath(os.path.expanduser(typed_path))
    data = b64decode(image.pop("data"))
    try:
        with open(fs.extended(path), "xb") as file:
            file.write(data)
    except FileExistsError:
        raise BadArgument(f"{path} exists already. Give --image a new name.") from None
    except OSError as error:
        raise BadArgument(f"{path} cannot be written: {error.strerror}.") from error
    saved = {**result, "image": image | {"path": path}}
    kind = image["mime_type"].removeprefix("image/").upper()
    add_note(saved, f"Saved {result['where']} to {path}, as a {kind}.")
    return saved
