"""Tries out each extra's packages, and raises if they do not work. It runs in a worker process."""

import importlib


def ocr() -> None:
    from PIL import Image, ImageDraw

    from ...extractors.ocr import rapid

    engine = rapid.load()
    importlib.import_module("pi_heif")
    picture = Image.new("RGB", (320, 96), "white")
    ImageDraw.Draw(picture).text((24, 24), "Total 1234", "black", font_size=40)
    if not rapid.read(engine, picture).lines:
        raise ValueError("it found no text in a test picture")


def semantic() -> None:
    importlib.import_module("..semantic.encoder", __package__)
    importlib.import_module("huggingface_hub.file_download")
