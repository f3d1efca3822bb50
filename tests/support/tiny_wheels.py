"""Makes a folder of tiny wheels that stand in for the `ocr` extra, for pip to install from."""

import zipfile

# It reads the same line in every picture, and has as much of rapidocr's interface as recall uses.
RAPIDOCR = """
from types import SimpleNamespace as Result
import numpy

TEXT = "quagga"

class RapidOCR:
    def __init__(self, params):
        self.load_img = numpy.asarray

    def __call__(self, pixels, use_rec):
        height, width, _ = pixels.shape
        return Result(boxes=numpy.array([[(0, 0), (width, 0), (width, height), (0, height)]]))

    def crop_text_regions(self, pixels, boxes):
        return [pixels]

    def recognize_txt(self, crops):
        places = Result(word_cols=[range(len(TEXT))], line_txt_len=len(TEXT), confs=[1] * len(TEXT))
        return Result(txts=[TEXT], word_results=[places])
"""


def write_wheel(folder, name, version, files):
    about = f"{name}-{version}.dist-info"
    with zipfile.ZipFile(folder / f"{name}-{version}-py3-none-any.whl", "w") as wheel:
        for path, text in files.items():
            wheel.writestr(f"{name}/{path}", text)
        wheel.writestr(
            f"{about}/METADATA", f"Metadata-Version: 2.1\nName: {name}\nVersion: {version}\n"
        )
        wheel.writestr(f"{about}/WHEEL", "Wheel-Version: 1.0\nRoot-Is-Purelib: true\n")
        wheel.writestr(f"{about}/RECORD", "")


def write_ocr_wheels(folder, rapidocr=RAPIDOCR):
    folder.mkdir(exist_ok=True)
    models = {"models/a_det_.onnx": "", "models/a_rec_.onnx": ""}
    write_wheel(folder, "rapidocr", "3.99", {"__init__.py": rapidocr, **models})
    write_wheel(folder, "onnxruntime", "1.99", {"__init__.py": "disable_telemetry_events = int"})
    write_wheel(folder, "pi_heif", "1.99", {"__init__.py": ""})
    return folder
