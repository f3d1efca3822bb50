"""The errors that a user can put right. Each message gives the cause and what to do about it."""


class RecallError(Exception):
    """The base of every error that recall raises on purpose."""


class BadArgument(RecallError):
    """An argument or a setting has a value that cannot be used."""


class Refused(RecallError):
    """The path policy does not allow this path to be read."""


class CannotRead(RecallError):
    """A file is missing, or gives no text."""


class StoreError(RecallError):
    """The index or the folder choices cannot be opened or written."""


class Busy(StoreError):
    """Another process holds a lock that is needed."""


class DamagedIndex(StoreError):
    """The database is corrupt. Rebuilding replaces it."""


class ServerError(RecallError):
    """A server cannot be started, or the one in `server_url` cannot be used."""


class TooLarge(RecallError):
    """A request is more than the server in `server_url` takes."""


class ModelError(RecallError):
    """A model cannot be fetched or run: the one for search by meaning, or Hermes's in a dream."""


class InstallError(RecallError):
    """The packages for OCR or for search by meaning cannot be installed."""
