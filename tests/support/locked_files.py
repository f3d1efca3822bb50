"""Makes files that need a password."""

import hashlib
import io

import docx
from msoffcrypto.format.ooxml import OOXMLFile
from pdfminer.arcfour import Arcfour
from pdfminer.pdfdocument import PDFStandardSecurityHandler
from simple_pdf import assemble, page_objects, text_commands


def locked_pdf(text, user_password):
    """One page under PDF's first cipher, 40-bit RC4, with copying forbidden."""
    padding, owner = PDFStandardSecurityHandler.PASSWORD_PADDING, b"o" * 32
    seed = (user_password + padding)[:32] + owner + (-64).to_bytes(4, "little", signed=True)
    key = hashlib.md5(seed + b"id").digest()[:5]
    content_key = hashlib.md5(key + b"\5\0\0\0\0").digest()[:10]
    objects = page_objects([Arcfour(content_key).encrypt(text_commands(text))])
    user = Arcfour(key).encrypt(padding).hex().encode()
    objects.append(b"<< /Filter /Standard /V 1 /R 2 /P -64 /O (%s) /U <%s> >>" % (owner, user))
    return assemble(objects, b"/Encrypt 6 0 R /ID [(id) (id)]")


def locked_docx(text, password):
    (document := docx.Document()).add_paragraph(text)
    document.save(plain := io.BytesIO())
    OOXMLFile(plain).encrypt(password, locked := io.BytesIO())
    return locked.getvalue()
