# The default image runs on a CPU. For a GPU: --build-arg TORCH=cuda
FROM node:22-bookworm-slim AS wheel
RUN apt-get update && apt-get install -y --no-install-recommends python3-pip
WORKDIR /source
COPY pyproject.toml README.md ./
COPY scripts/build_frontend.py scripts/
COPY frontend frontend
COPY eventx eventx
COPY modeling modeling
COPY annotate annotate
COPY eventx_site eventx_site
RUN python3 -m pip wheel --no-deps --wheel-dir /wheels .

FROM python:3.11-slim-bookworm
ARG TORCH=cpu
# tf-ere compiles its recurrence at first use.
RUN apt-get update && apt-get install -y --no-install-recommends g++ && rm -rf /var/lib/apt/lists/*
COPY --from=wheel /wheels /wheels
# The usual build of torch brings gigabytes of CUDA with it.
RUN if [ "$TORCH" = cpu ]; then \
      pip install --no-cache-dir --index-url https://download.pytorch.org/whl/cpu torch==2.13.0; \
    fi && pip install --no-cache-dir /wheels/*.whl
RUN useradd --create-home eventx && install -d -o eventx -m 700 /data /files
USER eventx
WORKDIR /data
ENV EVENTX_HOME=/data HF_HOME=/data/huggingface PYTHONUNBUFFERED=1
EXPOSE 8000
CMD ["gunicorn", "-c", "python:eventx_site.gunicorn", "--bind", "0.0.0.0:8000"]
