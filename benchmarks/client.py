"""The site's API, as a program would call it."""

import time
from pathlib import Path
from typing import Any

import httpx

from benchmarks.site import PASSWORD, USERNAME

POLL_SECONDS = 0.05


class Client:
    def __init__(self, address: str) -> None:
        self._http = httpx.Client(base_url=f"{address}/api/", timeout=600, trust_env=False)
        self._http.get("session")
        self.post("session", json={"username": USERNAME, "password": PASSWORD})

    def get(self, path: str) -> Any:
        return self._http.get(path).raise_for_status().json()

    def post(self, path: str, **request: Any) -> Any:
        token = {"X-CSRFToken": self._http.cookies["eventx_csrf"]}
        response = self._http.post(path, headers=token, **request).raise_for_status()
        return response.json() if response.content else None

    def new_project(self, name: str, preset: str = "cec") -> str:
        return f"projects/{self.post('projects', json={'name': name, 'preset': preset})['id']}"

    def import_file(self, project: str, file: Path) -> None:
        with file.open("rb") as content:
            self.wait(project, self.post(f"{project}/imports", files={"uploads": content}))

    def export_lines(self, project: str) -> int:
        job = self.post(f"{project}/exports", json={"format": "jsonl"})
        self.wait(project, job)
        with self._http.stream("GET", f"{project}/jobs/{job['id']}/output") as response:
            return sum(chunk.count(b"\n") for chunk in response.iter_bytes())

    def wait(self, project: str, job: Any) -> None:
        while job["state"] in ("queued", "running"):
            time.sleep(POLL_SECONDS)
            job = self._http.get(f"{project}/jobs/{job['id']}").json()
        if job["state"] != "done":
            raise SystemExit(job["summary"]["en"])
