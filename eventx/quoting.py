"""A span's words with a little of the text around them, for lists that lead to the document."""

from pydantic import BaseModel

CONTEXT_CHARACTERS = 12


class Quote(BaseModel):
    start: int
    end: int
    before: str
    words: str
    after: str


def quote(text: str, start: int, end: int) -> Quote:
    before, after = text[max(start - CONTEXT_CHARACTERS, 0) : start], text[end : end + CONTEXT_CHARACTERS]
    return Quote(start=start, end=end, before=before, words=text[start:end], after=after)
