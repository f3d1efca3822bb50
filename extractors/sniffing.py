"""What is this file really, whatever its name says?"""


def true_extension(data: bytes, extension: str) -> str:
    return extension
