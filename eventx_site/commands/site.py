"""Running the site and its workers."""

import signal
from contextlib import nullcontext

import click

QUEUES = ("files", "quick", "training")
THREADS = 8


@click.command()
@click.option("--port", type=click.IntRange(0, 65535), default=8000, show_default=True, help="0 takes any free port.")
@click.option("--workers/--no-workers", default=True, help="Leave them out if `eventx worker` runs elsewhere.")
def serve(port: int, workers: bool) -> None:
    """Run the site and its workers, on this machine's loopback address. Ctrl+C ends them all."""
    from django.conf import settings
    from waitress.server import create_server

    from eventx_site.wsgi import application
    from eventx_site.workers import own_workers  # isort: skip (it needs the Django that wsgi sets up)

    try:
        server = create_server(
            application, host="127.0.0.1", port=port, threads=THREADS, max_request_body_size=settings.MAX_UPLOAD_BYTES
        )
    except OSError as error:
        raise click.ClickException(
            f"Port {port} cannot be used ({error.strerror}). Choose another with --port."
        ) from error
    # A shell starts background commands with SIGINT ignored, so it is named too.
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, signal.default_int_handler)
    with own_workers() if workers else nullcontext():
        click.echo(f"EventX is at http://127.0.0.1:{getattr(server, 'effective_port', port)}/")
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
@click.option("--ends-with-input", is_flag=True, hidden=True)
def worker(queues: tuple[str, ...], ends_with_input: bool) -> None:
    """Run jobs, one at a time, on a GPU if there is one.

    It needs the site's DATABASE_URL, CELERY_BROKER_URL and EVENTX_HOME.
    """
    from eventx_site.startup import set_up

    set_up()
    from eventx_site.workers import run_worker

    if not ends_with_input:
        click.echo(f"Taking jobs from: {', '.join(queues or QUEUES)}. Press Ctrl+C to stop.")
    run_worker(queues or QUEUES, ends_with_input=ends_with_input)
