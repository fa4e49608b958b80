"""A member at work, through the API."""

from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

from django.db import connections
from django.db.models import F

from eventx.items import as_fields, flatten
from tests.corpora import quake

LABELS = as_fields(flatten(quake()))


def labels(without=(), **changes):
    kept = (own for own in LABELS if not {own["id"], own.get("source"), own.get("target")} & set(without))
    return [own | changes.get(own["id"], {}) for own in kept]


def reports(count, **more):
    """The quake's labels fit each of them."""
    return [{"id": f"r{number}", "text": f"{quake().text}第{number}报", **more} for number in range(count)]


def pass_time(project, **time):
    project.claims.update(ends_at=F("ends_at") - timedelta(**time))
    project.documents.update(free_at=F("free_at") - timedelta(**time))


def in_another_thread(work):
    """And so on another connection."""
    with ThreadPoolExecutor(1) as other:
        try:
            return other.submit(work).result()
        finally:
            other.submit(connections.close_all)


class Member:
    def __init__(self, client, project, user):
        self.client, self.user, self.url = client, user, f"/api/projects/{project.id}"

    def ask(self, method, path, body=None):
        return getattr(self.client, method)(f"{self.url}/{path}".rstrip("/"), body)

    def do(self, method, path, body=None):
        response = self.ask(method, path, body)
        assert response.status_code < 300, response.content
        return response.json() if response.content else None

    def get(self, path, **query):
        return self.do("get", path, query)

    def post(self, path, **body):
        return self.do("post", path, body)

    def next(self, **body):
        return self.post("next", **body)["document"]

    def open(self, document):
        return self.get(f"documents/{document}")

    def base(self, document):
        work = self.open(document)["work"] or {"id": None, "revision": 0}
        return {"work_id": work["id"], "based_on": work["revision"]}

    def save(self, document, **change):
        return self.post(f"documents/{document}/revisions", change=change, **self.base(document))

    def finish(self, document):
        return self.post(f"documents/{document}/finish", **self.base(document))

    def annotate(self, items=LABELS):
        document = self.next()
        self.save(document, put=items)
        self.finish(document)
        return document
