# Settings come from a file called .env beside this one; docs/deployment.md has an example.
name: eventx

x-eventx: &eventx
  build: .
  init: true
  restart: unless-stopped
  env_file: .env
  environment:
    DATABASE_URL: postgres://eventx:${POSTGRES_PASSWORD:?Set it in .env}@database/eventx
    CELERY_BROKER_URL: redis://:${REDIS_PASSWORD:?Set it in .env}@broker/0
    EVENTX_STORAGE: ${EVENTX_STORAGE:-/files}
    EVENTX_LOG_LEVEL: ${EVENTX_LOG_LEVEL:-info}
  depends_on:
    database: { condition: service_healthy }
    broker: { condition: service_started }

services:
  site:
    <<: *eventx
    command: gunicorn -c python:eventx_site.gunicorn --bind 0.0.0.0:8000
    # With a host for HTTPS, only a proxy on this machine can reach it.
    ports: ["${EVENTX_HOSTS:+127.0.0.1:}8000:8000"]
    volumes: [site:/data, files:/files]
    healthcheck:
      test: [CMD, python, -c, "import urllib.request as r; r.urlopen('http://127.0.0.1:8000/readyz')"]
      interval: 30s

  worker:
    <<: *eventx
    command: eventx worker
    cpu_shares: 128 # of the usual 1024, so that requests come first
    volumes: [worker:/data, files:/files]

  gpu-worker:
    <<: *eventx
    profiles: [gpu]
    build: { context: ., args: { TORCH: cuda } }
    command: eventx worker --queue training
    volumes: [gpu-worker:/data, files:/files]
    deploy:
      resources:
        reservations:
          devices: [{ driver: nvidia, count: 1, capabilities: [gpu] }]

  database:
    image: postgres:17
    restart: unless-stopped
    shm_size: 256mb
    environment:
      POSTGRES_USER: eventx
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD}
    # For workers on other machines, set EVENTX_SERVICES_LISTEN to this machine's address.
    ports: ["${EVENTX_SERVICES_LISTEN:-127.0.0.1}:${POSTGRES_PORT:-5432}:5432"]
    volumes: [database:/var/lib/postgresql/data]
    healthcheck:
      test: [CMD, pg_isready, -h, 127.0.0.1, -U, eventx]
      interval: 5s

  broker:
    image: redis:7
    restart: unless-stopped
    # It keeps nothing: the database holds every job.
    command: [redis-server, --save, "", --requirepass, "${REDIS_PASSWORD}"]
    ports: ["${EVENTX_SERVICES_LISTEN:-127.0.0.1}:${REDIS_PORT:-6379}:6379"]

volumes: { site: {}, worker: {}, gpu-worker: {}, files: {}, database: {} }
