"""Postgres, Redis, an S3 server and nginx, each a process of a test's own on loopback."""

import os
import shutil
import socket
import subprocess
from contextlib import ExitStack, suppress
from pathlib import Path

import boto3
import botocore.config
import psutil
import pytest

from tests.corpora import ROOT
from tests.real_site import eventually

QUIET = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
S3_KEYS = {"AWS_ACCESS_KEY_ID": "eventx", "AWS_SECRET_ACCESS_KEY": "not-a-real-key", "AWS_DEFAULT_REGION": "us-east-1"}


def program(name):
    debians = map(str, sorted(Path("/usr/lib/postgresql").glob("*/bin"), reverse=True))
    return shutil.which(name, path=os.pathsep.join([os.environ["PATH"], *debians])) or pytest.skip(f"no {name}")


def free_ports(count):
    with ExitStack() as held:
        return [held.enter_context(socket.create_server(("127.0.0.1", 0))).getsockname()[1] for _ in range(count)]


def listens(port):
    with suppress(OSError), socket.create_connection(("127.0.0.1", port)):
        return True


def kill_tree(process):
    """All at once, as when a machine loses power."""
    with suppress(psutil.NoSuchProcess):
        parent = psutil.Process(process.pid)
        family = [parent, *parent.children(recursive=True)]
        for step in (psutil.Process.suspend, psutil.Process.kill):
            for own in family:
                with suppress(psutil.NoSuchProcess):
                    step(own)
    process.wait()


class Server:
    command: list
    port: int

    def start(self):
        self.process = subprocess.Popen(self.command, **QUIET)
        eventually(lambda: listens(self.port), seconds=60)
        return self

    def kill(self):
        kill_tree(self.process)

    def __enter__(self):
        return self.start()

    def __exit__(self, *error):
        self.kill()


class Postgres(Server):
    def __init__(self, folder):
        [self.port], self.folder = free_ports(1), folder
        self.user = "postgres" if os.geteuid() == 0 else None  # it refuses to run as root
        folder.mkdir(mode=0o700)
        if self.user:
            shutil.chown(folder, self.user)
        self._run("initdb", "--auth=trust", "--encoding=UTF8", "--locale=C.UTF-8", "--username=eventx", "--no-sync")
        self.url = f"postgres://eventx@127.0.0.1:{self.port}/postgres"

    def start(self):
        options = f"-h 127.0.0.1 -p {self.port} -k {self.folder} -c max_wal_size=32MB -c min_wal_size=32MB"
        self._run("pg_ctl", "start", "--wait", "-l", "/dev/null", "-o", options)
        return self

    def kill(self):
        self._run("pg_ctl", "stop", "--mode=immediate", check=False)

    def _run(self, name, *arguments, check=True):
        subprocess.run([program(name), "-D", self.folder, *arguments], user=self.user, cwd="/", check=check, **QUIET)


class Redis(Server):
    def __init__(self, command):
        [self.port] = free_ports(1)
        self.command = [program(command[0]), *command[1:], "--bind", "127.0.0.1", "--port", str(self.port)]


class S3(Server):
    def __init__(self, folder):
        parts = [f"-{part}.port{kind}" for part in ("s3", "master", "volume", "filer") for kind in ("", ".grpc")]
        ports = free_ports(len(parts))
        self.port, self.url = ports[0], f"http://127.0.0.1:{ports[0]}"
        folder.mkdir()
        keys = [f"{name}={value}" for name, value in S3_KEYS.items()]
        self.command = ["env", *keys, program("weed"), "server", "-ip=127.0.0.1", f"-dir={folder}", "-s3"]
        self.command += [f"{part}={port}" for part, port in zip(parts, ports, strict=True)]
        self.command += ["-s3.port.iceberg=0", "-master.telemetry=false", "-master.volumeSizeLimitMB=64"]
        self.command += ["-master.electionTimeout=300ms", "-volume.max=50"]

    def new_bucket(self, name):
        keys = {name.lower().replace("aws_default_region", "region_name"): own for name, own in S3_KEYS.items()}
        direct = botocore.config.Config(proxies={})
        return boto3.resource("s3", endpoint_url=self.url, config=direct, **keys).create_bucket(Bucket=name)


class Nginx(Server):
    """With the settings that the docs give, and a certificate of its own."""

    def __init__(self, folder, port, site_port):
        folder.mkdir()
        self.port, certificate, key = port, folder / "events.pem", folder / "events.key"
        new = ["req", "-x509", "-newkey", "rsa:2048", "-nodes", "-subj", "/CN=localhost"]
        subprocess.run([program("openssl"), *new, "-keyout", key, "-out", certificate], check=True, **QUIET)
        server = (ROOT / "docs/nginx.conf").read_text().replace("/etc/ssl", str(folder))
        server = server.replace("listen 443", f"listen 127.0.0.1:{port}").replace(":8000", f":{site_port}")
        scratch = "".join(f"{own}_temp_path {folder};" for own in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi"))
        in_the_foreground = f"daemon off; master_process off; pid {folder}/pid; events {{}}"
        (folder / "nginx.conf").write_text(f"{in_the_foreground} http {{ access_log off; {scratch} {server} }}")
        self.command = [program("nginx"), "-e", "stderr", "-c", folder / "nginx.conf"]
