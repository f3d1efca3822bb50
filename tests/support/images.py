"""Pages and pictures that are told apart by their colour."""

import io
import random
from base64 import b64decode

from PIL import Image
from simple_pdf import assemble, page_objects, text_commands

RED, GREEN, BLUE = (255, 0, 0), (0, 255, 0), (0, 0, 255)


def coloured_pdf(texts=("Sales", "Costs", "Outlook")):
    """A red, a green and a blue page."""
    fills = [b"q %b rg 50 50 500 650 re f Q\n" % rgb for rgb in (b"1 0 0", b"0 1 0", b"0 0 1")]
    pages = [fill + text_commands(text) for fill, text in zip(fills, texts, strict=False)]
    return assemble(page_objects(pages))


def photo(colour, size=(300, 200)):
    """With noise in a corner, so that it has too many bytes for an icon."""
    image = Image.new("RGB", size, colour)
    image.paste(Image.frombytes("L", (40, 40), random.Random(1).randbytes(1600)))
    return image


def saved(image, kind="PNG", **options):
    image.save(file := io.BytesIO(), kind, **options)
    return file.getvalue()


def image_of(result):
    return Image.open(io.BytesIO(b64decode(result["image"]["data"])))


def colour_of(result):
    """The pure colour that is nearest to the middle of the image."""
    image = image_of(result).convert("RGB")
    return tuple(255 * (n > 127) for n in image.getpixel((image.width // 2, image.height // 2)))
