"""Refusals that the API answers with a status of their own."""

from eventx.messages import EventXError


class ConflictError(EventXError):
    """The request was made for a state that has since changed."""


class ForbiddenError(EventXError):
    """This person may not do that."""
