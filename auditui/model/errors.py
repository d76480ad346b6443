"""Failures that are the user's to read, as opposed to bugs."""


class AuditError(Exception):
    """Its message names the cause and the way out."""


class Cancelled(Exception):
    """The user stopped a scan."""


class Refused(Exception):
    """A fix cannot be made exactly here. Its message is the reason, for the user."""
