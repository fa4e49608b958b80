"""A whole installation, of either set-up, whose processes a test can kill. Production's commands are compose.yaml's."""

import os
import re
import shlex
import subprocess
import sys
from pathlib import Path

import psutil
import yaml

from tests.corpora import ROOT
from tests.production.servers import Postgres, Redis, free_ports, kill_tree, listens
from tests.real_site import EVENTX, eventually

SERVICES = yaml.safe_load((ROOT / "compose.yaml").read_text())["services"]
REDIS_PASSWORD = "broker-word"
WORKER_TIMEOUT = 8
THE_TESTS_OWN = ("DATABASE_URL", "CELERY_BROKER_URL", "DJANGO_ALLOW_ASYNC_UNSAFE")


class Lab:
    def __init__(self, folder, logs, **settings):
        self.folder, self.logs, self.processes = folder, logs, {}
        [self.port] = free_ports(1)
        self.url, self.storage = f"http://127.0.0.1:{self.port}", folder / "files"
        outer = {name: own for name, own in os.environ.items() if name not in THE_TESTS_OWN}
        self.environment = outer | {
            "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}",
            "EVENTX_STORAGE": str(self.storage),
            "EVENTX_WORKER_TIMEOUT": str(WORKER_TIMEOUT),
            "EVENTX_LOG_LEVEL": "info",
            "OMP_NUM_THREADS": "1",
            **settings,
        }

    def __enter__(self):
        return self

    def __exit__(self, *error):
        for process in self.processes.values():
            kill_tree(process)

    def environment_of(self, machine):
        """No two machines share a home."""
        return self.environment | {"EVENTX_HOME": str(self.folder / machine)}

    def run(self, machine, command):
        with (self.logs / f"{machine}.log").open("a") as log:
            self.processes[machine] = subprocess.Popen(
                command, env=self.environment_of(machine), cwd="/", stdout=log, stderr=log
            )

    def log(self, machine):
        return (self.logs / f"{machine}.log").read_text()

    def start_site(self):
        self.run("site", self.site_command)
        eventually(lambda: listens(self.port), seconds=60)

    def setup_code(self):
        return eventually(lambda: re.search(r"EventX is at \S+#(\w+)", self.log("site")))[1]

    def worker(self, queue, machine=None):
        def find():
            children = psutil.Process(self.processes[machine or self.workers_machine].pid).children()
            return next((own for own in children if own.status() != "zombie" and queue in own.cmdline()), None)

        return eventually(find)


class Embedded(Lab):
    workers_machine = "site"

    @property
    def site_command(self):
        return [*EVENTX, "serve", "--port", str(self.port)]

    @property
    def broker_url(self):
        return f"sqla+sqlite:///{self.folder}/site/broker.sqlite3"

    def start(self):
        self.start_site()


class Production(Lab):
    workers_machine = "worker"

    @property
    def site_command(self):
        return shlex.split(SERVICES["site"]["command"].replace("0.0.0.0:8000", f"127.0.0.1:{self.port}"))

    def __enter__(self):
        broker = [word.replace("${REDIS_PASSWORD}", REDIS_PASSWORD) for word in SERVICES["broker"]["command"]]
        self.redis, self.postgres = Redis(broker), Postgres(self.folder / "postgres")
        self.broker_url = f"redis://:{REDIS_PASSWORD}@127.0.0.1:{self.redis.start().port}/0"
        self.environment |= {"DATABASE_URL": self.postgres.start().url, "CELERY_BROKER_URL": self.broker_url}
        if "EVENTX_HOSTS" not in self.environment:
            self.environment["EVENTX_PLAIN_HTTP"] = "1"
        return self

    def __exit__(self, *error):
        super().__exit__()
        self.redis.kill()
        self.postgres.kill()

    def start(self):
        """Together, as compose does, so that both find the database empty."""
        self.start_worker()
        self.start_site()

    def start_worker(self, machine="worker", service="worker"):
        self.run(machine, shlex.split(SERVICES[service]["command"]))
