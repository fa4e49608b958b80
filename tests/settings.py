"""The site's settings, in a home of their own. DATABASE_URL and CELERY_BROKER_URL choose the set-up under test."""

import atexit
import os
import shutil
import tempfile

os.environ["EVENTX_HOME"] = tempfile.mkdtemp(prefix="eventx-tests-")
atexit.register(shutil.rmtree, os.environ["EVENTX_HOME"], ignore_errors=True)

from eventx_site.network import serve_on_loopback  # noqa: E402

serve_on_loopback()

from eventx_site.settings import *  # noqa: E402, F403
from eventx_site.settings import DATABASES, HOME  # noqa: E402

if DATABASES["default"]["ENGINE"].endswith("sqlite3"):
    DATABASES["default"]["TEST"] = {"NAME": str(HOME / "test.sqlite3")}  # in memory, it would not lock as a file does
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
