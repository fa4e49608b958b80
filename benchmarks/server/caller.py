"""A client that costs little, since it shares the machine with the server."""

import json
from http.client import HTTPConnection
from typing import Any


class Caller:
    def __init__(self, address: str, token: str, project: int) -> None:
        self._connection, self._project = HTTPConnection(address.removeprefix("http://"), timeout=60), project
        self._headers = {"Authorization": f"Bearer {token}", "Content-Type": "application/json"}

    def __call__(self, path: str, body: object = None) -> Any:
        method, sent = ("GET", None) if body is None else ("POST", json.dumps(body).encode())
        self._connection.request(method, f"/api/projects/{self._project}/{path}", sent, self._headers)
        response = self._connection.getresponse()
        answer = response.read()
        if response.status >= 300:
            raise OSError(f"{path}: {response.status} {answer[:200]!r}")
        return json.loads(answer)

    def close(self) -> None:
        self._connection.close()
