"""Decrypts a PDF or an Office file in memory, so that its usual reader can read it."""

import io
from contextlib import closing

from .detect import COMPOUND_FILE
from .model import Limits

# The detail of a locked file that `decrypted` may open. Other kinds have none.
CAN_BE_UNLOCKED = "`recall unlock` asks for it at a terminal"
# Excel encrypts some protected workbooks with this, and opens them without asking.
_EXCELS_DEFAULT = "VelvetSweatshop"


def decrypted(data: bytes, limits: Limits) -> bytes:
    """The file without its encryption. Empty if the password is wrong, or the method unknown."""
    if data.startswith(COMPOUND_FILE) and (plain := _tried(data, _EXCELS_DEFAULT)):
        return plain
    if limits.password and (plain := _tried(data, limits.password)):
        limits.used.password = True
        return plain
    return b""


def _tried(data: bytes, password: str) -> bytes:
    decrypt = _office_file if data.startswith(COMPOUND_FILE) else _pdf
    try:
        decrypt(data, password, plain := io.BytesIO())
    except (ImportError, MemoryError):
        raise
    except Exception:  # noqa: BLE001 - these libraries have no one error for a wrong password
        return b""
    return plain.getvalue()


def _office_file(data: bytes, password: str, plain: io.BytesIO) -> None:
    import msoffcrypto

    file = msoffcrypto.OfficeFile(io.BytesIO(data))
    if not file.is_encrypted():
        return
    file.load_key(password=password)
    file.decrypt(plain)


def _pdf(data: bytes, password: str, plain: io.BytesIO) -> None:
    import pypdfium2 as pdfium

    with closing(pdfium.PdfDocument(data, password=password)) as pdf:
        if pdfium.raw.FPDF_GetSecurityHandlerRevision(pdf) > 0:
            pdf.save(plain, flags=pdfium.raw.FPDF_REMOVE_SECURITY)
