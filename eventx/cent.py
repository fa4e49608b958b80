"""CEN-t tags as a view of triggers and the causal relations between them.

Each character of a trigger is C (cause), E (effect) or N (neither), and all else is t. A second row of BIO tags marks
each group, from its first trigger to its last. Within a group, every C causes every E.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import groupby, product
from typing import NamedTuple

from eventx.tagging import OUTSIDE, from_tags

Place = tuple[int, int]
Pair = tuple[Place, Place]  # a cause, and its effect

CAUSE, EFFECT, NEITHER, TEXT = "CENt"


class CentTags(NamedTuple):
    letters: list[str]
    boundaries: list[str]


def to_cent(length: int, triggers: Iterable[Place], pairs: Iterable[Pair]) -> CentTags:
    """What the scheme cannot say is left out: chains, interleaved groups, and triggers that touch or overlap."""
    letters, boundaries = [TEXT] * length, [OUTSIDE] * length
    effects_of: dict[Place, set[Place]] = defaultdict(set)
    for cause, effect in pairs:
        effects_of[cause].add(effect)

    def write(place: Place, letter: str) -> bool:
        start, end = place
        is_free = set(letters[start:end]) == {TEXT} and letter not in letters[max(start - 1, 0) : end + 1]
        if is_free:
            letters[start:end] = letter * (end - start)
        return is_free

    for first, effects in sorted(effects_of.items()):
        start, end = _extent([first, *effects])
        if set(boundaries[start:end]) == {OUTSIDE} and write(first, CAUSE):
            written = {effect for effect in sorted(effects) if write(effect, EFFECT)}
            if not written:
                letters[first[0] : first[1]] = TEXT * (first[1] - first[0])
                continue
            start, end = _extent([first, *written])
            for cause in sorted(cause for cause, own in effects_of.items() if written <= own):
                wider = _extent([(start, end), cause])
                if set(boundaries[slice(*wider)]) == {OUTSIDE} and write(cause, CAUSE):
                    start, end = wider
            boundaries[start:end] = "B" + "I" * (end - start - 1)
    for trigger in sorted(triggers):
        write(trigger, NEITHER)
    return CentTags(letters, boundaries)


def from_cent(tags: CentTags) -> tuple[list[Place], list[Pair]]:
    """A trigger belongs to the group that its first character is in."""
    letter_of: dict[Place, str] = {}
    end = 0
    for letter, run in groupby(tags.letters):
        start, end = end, end + len(list(run))
        if letter != TEXT:
            letter_of[start, end] = letter
    starting_at = {place[0]: place for place in letter_of}
    pairs: list[Pair] = []
    for group in from_tags(tags.boundaries):
        members = [starting_at[start] for start in range(group.start, group.end) if start in starting_at]
        causes, effects = ([place for place in members if letter_of[place] == own] for own in (CAUSE, EFFECT))
        pairs += product(causes, effects)
    return list(letter_of), pairs


def _extent(places: Sequence[Place]) -> Place:
    return min(start for start, _ in places), max(end for _, end in places)
