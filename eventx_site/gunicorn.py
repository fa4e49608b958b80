"""Settings for `gunicorn -c python:eventx_site.gunicorn`. Its command line and WEB_CONCURRENCY override them."""

import os
import shutil
import sys
import tempfile
from pathlib import Path
from typing import Any

from eventx_site.network import Network

_network = Network.of_environment()
if not (_network.hosts or _network.is_open):
    sys.exit("Name the site's HTTPS host in EVENTX_HOSTS, or set EVENTX_PLAIN_HTTP=1 on a network that you trust.")

wsgi_app = "eventx_site.wsgi:application"
bind = "0.0.0.0:8000" if _network.is_open else "127.0.0.1:8000"
workers = int(os.environ.get("WEB_CONCURRENCY") or 2)
worker_class = "gthread"
threads = 8
keepalive = 30
graceful_timeout = 8  # Docker kills after ten
preload_app = True
control_socket_disable = True

# In memory where there is such a folder: a mapped file on a full disk would kill the process that writes to it.
worker_tmp_dir = tempfile.mkdtemp(prefix="eventx-", dir="/dev/shm" if Path("/dev/shm").is_dir() else None)
os.environ["PROMETHEUS_MULTIPROC_DIR"] = worker_tmp_dir


def when_ready(server: Any) -> None:
    from django.db import connection

    from eventx_site.startup import welcome

    print(welcome(_network.address(server.LISTENERS[0].getsockname()[1])), flush=True)
    connection.close()


def on_exit(server: Any) -> None:
    shutil.rmtree(worker_tmp_dir, ignore_errors=True)
