"""How people reach the site: through an HTTPS proxy, on a trusted network with no encryption, or on loopback."""

import os
import socket
from typing import NamedTuple, Self
from urllib.parse import urlsplit

from eventx.messages import EventXError, Message

LOOPBACK_NAMES = ("localhost", "127.0.0.1", "[::1]")

_serves_loopback = False


def serve_on_loopback() -> None:
    """For a server that listens nowhere else, and so needs no HTTPS unless a proxy is named. Call it first."""
    global _serves_loopback
    _serves_loopback = True


class Network(NamedTuple):
    hosts: list[str]  # each with its port, if that is not the usual one
    is_open: bool

    @classmethod
    def of_environment(cls) -> Self:
        written = os.environ.get("EVENTX_HOSTS", "").replace(",", " ").lower().split()
        hosts = [host.rpartition("://")[2].rstrip("/") for host in written]
        is_open = os.environ.get("EVENTX_PLAIN_HTTP", "").lower() in ("1", "true", "yes", "on")
        if hosts and is_open:
            raise EventXError(Message.verbatim("EVENTX_HOSTS is for HTTPS. Unset it to serve plain HTTP."))
        return cls(hosts, is_open)

    @property
    def is_behind_proxy(self) -> bool:
        return bool(self.hosts) or not (self.is_open or _serves_loopback)

    @property
    def allowed_hosts(self) -> list[str]:
        if self.is_open:
            return ["*"]
        names = (urlsplit(f"//{host}").hostname or "" for host in self.hosts)
        return [*LOOPBACK_NAMES, *(f"[{name}]" if ":" in name else name for name in names)]

    def address(self, port: int) -> str:
        if self.is_behind_proxy:
            return f"https://{self.hosts[0]}/"
        return f"http://{socket.gethostname() if self.is_open else '127.0.0.1'}:{port}/"
