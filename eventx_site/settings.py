"""Settings come from the environment. With none set, everything lives in one folder."""

import os
from datetime import timedelta
from importlib.metadata import version
from importlib.resources import files
from pathlib import Path
from urllib.parse import quote, urlsplit

import dj_database_url

from annotate.tracing import name_subject
from eventx.environment import home, number_in
from eventx.messages import EventXError, Message
from eventx_site.network import Network
from eventx_site.secret_key import secret_key

HOME = home()
HOME.mkdir(mode=0o700, parents=True, exist_ok=True)
SECRET_KEY = secret_key(HOME)

NETWORK = Network.of_environment()
ALLOWED_HOSTS = NETWORK.allowed_hosts
if NETWORK.is_behind_proxy:
    CSRF_TRUSTED_ORIGINS = [f"https://{host}" for host in NETWORK.hosts]
    SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https")
    SECURE_SSL_REDIRECT = SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = True
    SECURE_HSTS_SECONDS = 30 * 24 * 3600
    SECURE_HSTS_INCLUDE_SUBDOMAINS = SECURE_HSTS_PRELOAD = True
else:
    SECURE_CROSS_ORIGIN_OPENER_POLICY = None  # over plain HTTP, browsers only complain of it

INSTALLED_APPS = [
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.sessions",
    "rest_framework",
    "drf_spectacular",
    "annotate",
]
MIDDLEWARE = [
    "eventx_site.monitoring.health.answer_probes",
    "eventx_site.monitoring.requests.observe",
    "eventx_site.guards.guard",
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.locale.LocaleMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
]
ROOT_URLCONF = "eventx_site.urls"
APPEND_SLASH = False

SILENCE_MEANS_DEATH = timedelta(seconds=number_in("EVENTX_WORKER_TIMEOUT", 60))

DATABASE_URL = os.environ.get("DATABASE_URL") or f"sqlite:///{quote((HOME / 'eventx.sqlite3').as_posix())}"
try:
    DATABASES = {"default": dj_database_url.parse(DATABASE_URL, conn_max_age=600, conn_health_checks=True)}
except ValueError as error:
    raise EventXError(
        Message.verbatim("DATABASE_URL is not of the form postgres://USER:PASSWORD@HOST/NAME.")
    ) from error
if DATABASES["default"]["ENGINE"].endswith("sqlite3"):
    # Without IMMEDIATE, a transaction that reads first fails at once when it meets another writer.
    DATABASES["default"]["OPTIONS"] = {
        "transaction_mode": "IMMEDIATE",
        "timeout": 30,
        # Whichever save sets off a checkpoint waits for it, so they are ten times rarer than usual.
        "init_command": "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL; PRAGMA wal_autocheckpoint=10000",
    }
else:
    DATABASES["default"]["OPTIONS"] = {
        "application_name": "eventx",
        # The editor's queries would take longer to plan than to run.
        "server_side_binding": True,
        "prepare_threshold": 2,
        # When a machine at either end vanishes, the other would wait for it, and hold its locks, for hours.
        "connect_timeout": 5,
        "tcp_user_timeout": 30_000,
        "options": f"-c idle_in_transaction_session_timeout={SILENCE_MEANS_DEATH.seconds}s -c tcp_keepalives_idle=60",
        **DATABASES["default"].get("OPTIONS", {}),
    }
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

EMBEDDED_BROKER_FILE = None if os.environ.get("CELERY_BROKER_URL") else HOME / "broker.sqlite3"
BROKER_URL = os.environ.get("CELERY_BROKER_URL") or f"sqla+sqlite:///{EMBEDDED_BROKER_FILE}"

# It holds the counts of tries at signing in, which the site's processes share.
CACHES = {
    "default": {
        "BACKEND": "django.core.cache.backends.filebased.FileBasedCache",
        "LOCATION": HOME / "throttle",
        "OPTIONS": {"MAX_ENTRIES": 10_000},
    }
}

AUTH_USER_MODEL = "annotate.User"
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"django.contrib.auth.password_validation.{validator}"}
    for validator in ("MinimumLengthValidator", "CommonPasswordValidator")
]
PASSWORD_RESET_TIMEOUT = 24 * 3600
# Cookies ignore ports, so Django's usual names would clash with other tools on this machine.
SESSION_COOKIE_NAME = "eventx_session"
CSRF_COOKIE_NAME = "eventx_csrf"

LANGUAGE_CODE = "en"
LANGUAGES = [("en", "English"), ("zh-hans", "简体中文")]
TIME_ZONE = "UTC"

STORAGE = os.environ.get("EVENTX_STORAGE") or str(HOME / "files")
if (_bucket := urlsplit(STORAGE)).scheme == "s3":
    _place = {"bucket_name": _bucket.netloc, "location": _bucket.path.strip("/")}
    STORAGES = {"default": {"BACKEND": "eventx_site.storage.bucket.Bucket", "OPTIONS": _place}}
else:
    STORAGES = {"default": {"BACKEND": "eventx_site.storage.folder.SyncedFolder"}}
    MEDIA_ROOT = Path(STORAGE).expanduser().resolve()
MODEL_BYTES_PER_PROJECT = number_in("EVENTX_MODELS_MB", 500) * 1024**2
STATIC_URL = "/static/"
STATIC_ROOT = Path(str(files("annotate"))) / "static"
WHITENOISE_IMMUTABLE_FILE_TEST = r"/static/assets/"
MAX_UPLOAD_BYTES = 1024**3
DATA_UPLOAD_MAX_NUMBER_FILES = 500

REST_FRAMEWORK = {
    "DEFAULT_AUTHENTICATION_CLASSES": [
        f"annotate.api.authentication.{kind}Authentication" for kind in ("Token", "Session")
    ],
    "DEFAULT_PERMISSION_CLASSES": ["rest_framework.permissions.IsAuthenticated"],
    "DEFAULT_PARSER_CLASSES": ["annotate.api.parsing.JsonParser"],
    "DEFAULT_RENDERER_CLASSES": ["annotate.api.parsing.JsonRenderer"],
    "DEFAULT_SCHEMA_CLASS": "drf_spectacular.openapi.AutoSchema",
    "NUM_PROXIES": int(NETWORK.is_behind_proxy),
    "EXCEPTION_HANDLER": "annotate.api.problems.handle",
}
SPECTACULAR_SETTINGS = {
    "TITLE": "EventX",
    "VERSION": version("eventx"),
    "OAS_VERSION": "3.1.0",
    "SERVE_PERMISSIONS": ["rest_framework.permissions.IsAuthenticated"],
    "SERVE_INCLUDE_SCHEMA": False,
    "COMPONENT_SPLIT_REQUEST": True,
    "POSTPROCESSING_HOOKS": [],
}

LOG_LEVEL = os.environ.get("EVENTX_LOG_LEVEL", "").upper() or "WARNING"
LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"plain": {"format": "%(asctime)s %(levelname)s [%(subject)s] %(name)s: %(message)s"}},
    "handlers": {"console": {"class": "logging.StreamHandler", "formatter": "plain", "filters": [name_subject]}},
    "root": {"handlers": ["console"], "level": "WARNING"},
    "loggers": {
        **{name: {"level": "ERROR"} for name in ("django.request", "waitress.queue")},
        **{name: {"level": LOG_LEVEL} for name in ("annotate", "eventx_site")},
    },
}
