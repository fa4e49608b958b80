"""Finding words of any length in Chinese, where a word index would miss most queries.

Each document has a bitmap of its characters, which rules most of them out before their texts are read.
"""

from django.db.models import Q
from django.db.models.functions import Substr
from django.db.models.lookups import In

BITS = 1020
CHARACTERS_TESTED = 4


def bitmap_of(text: str) -> str:
    """In hex digits, which any database can pick from."""
    bits = sum({1 << ord(character) % BITS for character in set(text)})
    return f"{bits:0{BITS // 4}x}"[::-1]


def has_text(words: str) -> Q:
    """In the name or the text, in either case."""
    if not words:
        return Q()
    caseless = [character for character in dict.fromkeys(words) if character.lower() == character.upper()]
    # On Postgres, folding case takes most of the time.
    lookup = "contains" if len(caseless) == len(set(words)) else "icontains"
    may_have = Q(*map(_may_have, caseless[:CHARACTERS_TESTED]))
    return may_have & (Q(**{f"name__{lookup}": words}) | Q(**{f"text__{lookup}": words}))


def _may_have(character: str) -> In:
    """A document that is not indexed yet has no digits, and may have anything."""
    place, bit = divmod(ord(character) % BITS, 4)
    return In(Substr("characters", place + 1, 1), ["", *(f"{digit:x}" for digit in range(16) if digit >> bit & 1)])
