"""Storing documents' terms, and keeping the terms' totals."""

from collections import Counter, defaultdict
from collections.abc import Collection
from itertools import groupby

from django.db import connection

from annotate.models import AgreementReport, Posting, Project, Term, Topic
from annotate.models.index import Key

VALUES_PER_QUERY = 900
ADD_TO_TERM = f"""
    INSERT INTO {Term._meta.db_table} (project_id, topic, name, value, total, dissent) VALUES (%s, %s, %s, %s, %s, 0)
    ON CONFLICT (project_id, topic, value, name) DO UPDATE SET total = {Term._meta.db_table}.total + excluded.total
"""
ADD_POSTING = f"INSERT INTO {Posting._meta.db_table} (term_id, document_id, amount) VALUES (%s, %s, %s)"


def replace_postings(project: Project, postings: dict[int, Counter[Key]]) -> None:
    old, changes = Posting.objects.filter(document__in=postings), Counter[Key]()
    for own in postings.values():
        changes.update(own)
    for topic, name, value, amount in old.values_list("term__topic", "term__name", "term__value", "amount"):
        changes[topic, name, value] -= amount
    old.delete()
    with connection.cursor() as cursor:
        cursor.executemany(
            ADD_TO_TERM, [(project.id, *key, amount) for key, amount in sorted(changes.items()) if amount]
        )
        terms = _terms_with_values_of(project, changes)
        rows = [(terms[key][0], document, amount) for document, own in postings.items() for key, amount in own.items()]
        cursor.executemany(ADD_POSTING, sorted(rows))
    _note_dissent({key: own for key, own in terms.items() if key[0] == Topic.WORDS})
    Term.objects.filter(id__in=[id for id, total, _ in terms.values() if not total]).delete()
    if any(topic == Topic.ITEMS for topic, *_ in +changes | -changes):
        AgreementReport.objects.update_or_create(project=project, defaults={"is_stale": True})


def _terms_with_values_of(project: Project, keys: Collection[Key]) -> dict[Key, tuple[int, int, int]]:
    """Each one's id, total and dissent."""
    found = {}
    for topic, own in groupby(sorted(keys), lambda key: key[0]):
        values = list({value for *_, value in own})
        for start in range(0, len(values), VALUES_PER_QUERY):
            terms = project.terms.filter(topic=topic, value__in=values[start : start + VALUES_PER_QUERY])
            for name, value, id, total, dissent in terms.values_list("name", "value", "id", "total", "dissent"):
                found[topic, name, value] = id, total, dissent
    return found


def _note_dissent(terms: dict[Key, tuple[int, int, int]]) -> None:
    by_words, changed = defaultdict(list), []
    for (*_, words), own in terms.items():
        by_words[words].append(own)
    for rivals in by_words.values():
        commonest = max(rivals, key=lambda own: own[1])
        for id, total, dissent in rivals:
            if dissent != (now := sum(own[1] for own in rivals) - total if id == commonest[0] else 0):
                changed.append((now, id))
    with connection.cursor() as cursor:
        cursor.executemany(f"UPDATE {Term._meta.db_table} SET dissent = %s WHERE id = %s", changed)
