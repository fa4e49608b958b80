"""Running the site and its workers."""

import os
import signal
import threading
from contextlib import nullcontext, suppress

import click

QUEUES = ("files", "quick", "training")
THREADS = 8


@click.command()
@click.option("--port", type=click.IntRange(0, 65535), default=8000, show_default=True, help="0 takes any free port.")
@click.option("--workers/--no-workers", default=True, help="Leave them out if `eventx worker` runs elsewhere.")
@click.option(
    "--plain-http",
    is_flag=True,
    help="Let other machines in, with no encryption. Only for a network that you trust.",
)
def serve(port: int, workers: bool, plain_http: bool) -> None:
    """Run the site and its workers, on this machine's loopback address. Ctrl+C ends them all."""
    from eventx_site.network import Network, serve_on_loopback

    if plain_http:
        os.environ["EVENTX_PLAIN_HTTP"] = "1"
    serve_on_loopback()
    from django.conf import settings
    from waitress.server import create_server

    from eventx_site.wsgi import application
    from eventx_site.startup import welcome  # isort: skip (these need the Django that wsgi sets up)
    from eventx_site.workers.supervisor import supervised_workers  # isort: skip

    network = Network.of_environment()
    try:
        server = create_server(
            application,
            host="0.0.0.0" if network.is_open else "127.0.0.1",
            port=port,
            threads=THREADS,
            connection_limit=1000,
            asyncore_use_poll=True,
            max_request_body_size=settings.MAX_UPLOAD_BYTES,
            clear_untrusted_proxy_headers=not network.is_behind_proxy,
        )
    except OSError as error:
        raise click.ClickException(
            f"Port {port} cannot be used ({error.strerror}). Choose another with --port."
        ) from error
    _interrupt_on_signals()
    with supervised_workers(QUEUES, on_demand=("quick", "training")) if workers else nullcontext():
        click.echo(welcome(network.address(int(getattr(server, "effective_port", port)))))
        click.echo(f"Its data is in {settings.HOME}. Press Ctrl+C to stop.")
        server.run()


@click.command()
@click.option(
    "--queue",
    "queues",
    multiple=True,
    type=click.Choice(QUEUES),
    help="files: imports and exports. quick: retraining and suggestions. "
    "training: long runs, and pre-annotating everything.  "
    "May be repeated; the default is all three.",
)
@click.option("--supervised", is_flag=True, hidden=True)
def worker(queues: tuple[str, ...], supervised: bool) -> None:
    """Run jobs, one at a time from each queue, on a GPU if there is one.

    It needs the site's DATABASE_URL, CELERY_BROKER_URL and EVENTX_STORAGE.
    """
    from eventx_site.startup import set_up

    set_up()
    from eventx_site.workers.process import run_worker
    from eventx_site.workers.supervisor import supervised_workers

    if supervised:
        run_worker(*queues)
        return
    wanted = list(dict.fromkeys(queues or QUEUES))
    click.echo(f"Taking jobs from: {', '.join(wanted)}. Press Ctrl+C to stop.")
    _interrupt_on_signals()
    with suppress(KeyboardInterrupt), supervised_workers(wanted):
        threading.Event().wait()


def _interrupt_on_signals() -> None:
    """A shell starts background commands with SIGINT ignored, so it is named too."""
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, signal.default_int_handler)
