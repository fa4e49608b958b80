"""`eventx serve` as a process of its own, on whichever set-up is under test."""

import itertools
import json
import os
import re
import signal
import subprocess
import sys
import time
import uuid
from contextlib import contextmanager
from urllib.parse import urlsplit

import psycopg

EVENTX = [sys.executable, "-P", "-m", "eventx_site"]
PASSWORD = "correct-horse-7"

_redis_databases = itertools.cycle(range(1, 16))


@contextmanager
def site_environment(home, **more):
    """A home, and on real servers a database and a broker, that no other site in the tests uses."""
    environment = {**os.environ, "EVENTX_HOME": str(home), **more}
    if broker := os.environ.get("CELERY_BROKER_URL"):
        environment["CELERY_BROKER_URL"] = urlsplit(broker)._replace(path=f"/{next(_redis_databases)}").geturl()
    if not (server := os.environ.get("DATABASE_URL")):
        yield environment
        return
    name = f"eventx_test_{uuid.uuid4().hex}"
    with psycopg.connect(server, autocommit=True) as connection:
        connection.execute(f"CREATE DATABASE {name}")
        try:
            yield environment | {"DATABASE_URL": urlsplit(server)._replace(path=f"/{name}").geturl()}
        finally:
            connection.execute(f"DROP DATABASE {name} WITH (FORCE)")


class Site:
    def __init__(self, environment, command=EVENTX, workers=True):
        self.environment, self.command, self.workers, self.port = environment, command, workers, 0

    def start(self):
        self.process = subprocess.Popen(
            [*self.command, "serve", "--port", str(self.port), "--workers" if self.workers else "--no-workers"],
            env=self.environment,
            cwd="/",
            stdout=subprocess.PIPE,
            text=True,
        )
        self.printed = self.process.stdout.readline().split()[-1]
        self.url, self.port, self.secret = re.match(r"(http://127.0.0.1:(\d+))/#?(.*)", self.printed).groups()
        return self

    def stop(self):
        self.process.send_signal(signal.SIGINT)
        self.process.communicate(timeout=30)

    def __enter__(self):
        return self.start()

    def __exit__(self, *error):
        self.stop()


class Api:
    """The site's API through a Playwright request context, which keeps the cookies."""

    def __init__(self, requests, site):
        self.requests, self.site = requests, site

    def get(self, path):
        return self._json(self.requests.get(f"{self.site.url}/api/{path}"))

    def post(self, path, body=None, method="POST", **options):
        self.get("session")
        token = next(c["value"] for c in self.requests.storage_state()["cookies"] if c["name"] == "eventx_csrf")
        return self._json(
            self.requests.fetch(
                f"{self.site.url}/api/{path}", method=method, data=body, headers={"X-CSRFToken": token}, **options
            )
        )

    def sign_in(self, username="admin"):
        credentials = {"username": username, "password": PASSWORD}
        if self.get("session")["needs_first_admin"]:
            self.post("first-admin", credentials | {"secret": self.site.secret})
        else:
            self.post("session", credentials)
        return self

    def new_project(self, jsonl, preset="cec", retraining="off", strategy="gain", **options):
        project = self.post("projects", {"name": uuid.uuid4().hex[:8], "preset": preset})["id"]
        self.post(f"projects/{project}/learning", {"retraining": retraining, "strategy": strategy}, "PATCH")
        file = {"name": "documents.jsonl", "mimeType": "text/plain", "buffer": jsonl.encode()}
        self.post(
            f"projects/{project}/imports",
            multipart={"uploads": file, "options": json.dumps({"split": "train", **options})},
        )
        return project

    def wait_for_job(self, project, kind, state="done"):
        def latest():
            job = next((job for job in self.get(f"projects/{project}/jobs") if job["kind"] == kind), None)
            assert not job or job["state"] != "failed" or state == "failed", job
            return job if job and job["state"] == state else None

        return eventually(latest, seconds=120)

    def _json(self, response):
        assert response.ok, response.text()
        return response.json() if response.body() else None


def eventually(check, seconds=20, pause=0.1):
    deadline = time.monotonic() + seconds
    while not (result := check()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(pause)
    return result
