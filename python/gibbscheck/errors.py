"""The exceptions."""


class Error(Exception):
    """There is no answer. The message gives the place and the cause."""


class InputError(Error, ValueError):
    """The input is wrong."""


class LimitError(Error):
    """The input is sound, but past a limit, or beyond what the methods can do."""
