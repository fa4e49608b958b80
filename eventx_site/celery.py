"""The Celery app. Messages only wake workers; `annotate.jobs` keeps the state."""

import sqlite3
from contextlib import closing

from celery import Celery
from django.conf import settings
from kombu import Queue

from annotate.jobs.routing import GPU_QUEUE
from annotate.models import Job

if settings.EMBEDDED_BROKER_FILE:
    from kombu.transport import sqlalchemy

    # As a transport option, this would be passed on to SQLAlchemy, which refuses it.
    sqlalchemy.Transport.polling_interval = 0.2

REDIS_PATIENCE = {"socket_connect_timeout": 2, "socket_timeout": 5, "socket_keepalive": True}

app = Celery("eventx", fixups=[])
app.conf.update(
    broker_url=settings.BROKER_URL,
    broker_connection_retry_on_startup=True,
    broker_connection_max_retries=None,
    # A request must not wait for a broker that is down.
    broker_transport_options={"max_retries": 0} | ({} if settings.EMBEDDED_BROKER_FILE else REDIS_PATIENCE),
    task_queues=[Queue(name, routing_key=name) for name in (*Job.Queue.values, GPU_QUEUE)],
    task_default_queue=Job.Queue.FILES.value,
    task_ignore_result=True,
    worker_prefetch_multiplier=1,
    worker_enable_remote_control=False,
    worker_hijack_root_logger=False,
)
app.set_default()


def declare_queues() -> None:
    """Processes that start together would race to create the embedded broker's tables."""
    if settings.EMBEDDED_BROKER_FILE:
        with app.connection_for_write() as connection:
            for queue in app.amqp.queues.values():
                queue(connection.default_channel).declare()


def discard_delivered_messages() -> None:
    """The embedded broker only hides them."""
    if settings.EMBEDDED_BROKER_FILE:
        with closing(sqlite3.connect(settings.EMBEDDED_BROKER_FILE, timeout=30)) as broker, broker:
            broker.execute("DELETE FROM kombu_message WHERE NOT visible")
