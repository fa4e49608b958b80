"""Settings, URLs, WSGI, the Celery app and the `eventx` command."""
