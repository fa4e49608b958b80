"""A manager and an annotator, as programs."""

import json
import threading
from contextlib import suppress
from uuid import uuid4

import httpx

from tests.corpora import SAMPLE, as_jsonl, from_jsonl
from tests.real_site import PASSWORD, eventually

REPORTS = from_jsonl(SAMPLE)
JOBS_END_WITHIN = 120


def copies(count, *, labelled):
    report = REPORTS[0] if labelled else {"text": REPORTS[0]["text"][:40]}
    return [report | {"id": f"copy-{number}", "text": f"{report['text']}{number}"} for number in range(count)]


class Manager:
    def __init__(self, url, setup_code):
        self.http = httpx.Client(base_url=f"{url}/api/", timeout=60, trust_env=False, verify=False)
        self.http.get("session")
        csrf = {"X-CSRFToken": self.http.cookies["eventx_csrf"], "Origin": url}
        credentials = {"username": "admin", "password": PASSWORD, "secret": setup_code}
        self.http.post("first-admin", json=credentials, headers=csrf).raise_for_status()
        csrf["X-CSRFToken"] = self.http.cookies["eventx_csrf"]
        token = self.http.post("tokens", json={"name": "test"}, headers=csrf).json()["secret"]
        self.http.headers["Authorization"] = f"Bearer {token}"

    def call(self, method, path, **options):
        response = self.http.request(method, path, **options)
        assert response.is_success, response.text
        return response.json() if response.content else None

    def get(self, path):
        return self.call("GET", path)

    def post(self, path, **body):
        return self.call("POST", path, json=body)

    def new_project(self, documents=(), name=None):
        project = f"projects/{self.post('projects', name=name or uuid4().hex, preset='cec')['id']}"
        self.call("PATCH", f"{project}/learning", json={"retraining": "off", "strategy": "in-order"})
        if documents:
            self.finished(self.start_import(project, documents))
        return project

    def upload(self, project, documents):
        files = {"uploads": ("news.jsonl", as_jsonl(*documents).encode())}
        return self.http.post(f"{project}/imports", files=files, data={"options": json.dumps({"split": "train"})})

    def start_import(self, project, documents):
        return f"{project}/jobs/{self.upload(project, documents).raise_for_status().json()['id']}"

    def start(self, project, path, **body):
        return f"{project}/jobs/{self.post(f'{project}/{path}', **body)['id']}"

    def train(self, project, model="quick", **settings):
        settings = {"min_steps": 20, "epochs": 1, "hidden_width": 16} | settings
        return self.start(project, "trainings", model=model, settings=settings)

    def watch(self, job, is_wanted):
        def look():
            with suppress(httpx.TransportError):
                response = self.http.get(job)
                return response.is_success and is_wanted(response.json()) and response.json()

        return eventually(look, JOBS_END_WITHIN)

    def under_way(self, job, stage):
        def has_begun(own):
            assert own["state"] in ("queued", "running"), own
            return own["state"] == "running" and own["done"] and stage in own["stage"]["en"]

        return self.watch(job, has_begun)

    def ended(self, job):
        return self.watch(job, lambda own: own["state"] not in ("queued", "running"))

    def finished(self, job):
        ended = self.ended(job)
        assert ended["state"] == "done", ended["summary"]
        return ended

    def predict(self, project):
        response = self.http.post(f"{project}/predictions", json={"text": "仓库起火，两人受伤。"})
        assert response.is_success, response.text
        answer = response.json()
        return answer if "text" in answer else self.finished(f"{project}/jobs/{answer['id']}")["result"]


class Annotator(threading.Thread):
    """Saves a new span over and over. As the editor does, it sends a save again until it is acknowledged."""

    def __init__(self, manager):
        super().__init__(daemon=True)
        self.manager, self.acknowledged, self.refusals, self.stopping = manager, [], [], threading.Event()
        self.project = manager.new_project([{"id": "long", "text": "震" * 5000}])
        self.document = f"{self.project}/documents/{manager.post(f'{self.project}/next')['document']}"

    def run(self):
        while not self.stopping.wait(0.1):
            number = len(self.acknowledged)
            span = {"id": f"m{number}", "kind": "mention", "type": "Object", "start": number, "end": number + 1}
            save = {"based_on": number, "change": {"put": [span]}, "request_id": span["id"]}
            with suppress(httpx.TransportError):
                response = self.manager.http.post(f"{self.document}/revisions", json=save)
                if response.is_success:
                    self.acknowledged.append(span["id"])
                else:
                    self.refusals.append((response.status_code, response.json()["detail"]))

    def saves_again(self):
        count = len(self.acknowledged)
        eventually(lambda: len(self.acknowledged) > count + 1, seconds=60)

    def check(self):
        """Each save that was acknowledged is there, once, and no answer was a crash."""
        self.saves_again()
        self.stopping.set()
        self.join()
        history = [own["change"]["put"][0]["id"] for own in self.manager.get(f"{self.document}/revisions")]
        items = [own["id"] for own in self.manager.get(self.document)["work"]["items"]]
        assert history == items == self.acknowledged
        assert {status for status, _ in self.refusals} <= {503}
