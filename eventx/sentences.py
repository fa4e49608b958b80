"""Where sentences end, for texts that do not say."""

import re

SENTENCE = re.compile(r"[^\n]+?(?:[。！？]+[”’」』）]*|[.!?]+(?=\s)|$)", re.MULTILINE)


def split_sentences(text: str) -> list[tuple[int, int]]:
    return [match.span() for match in SENTENCE.finditer(text)]
