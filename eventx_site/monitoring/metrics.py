"""`/metrics`, for Prometheus. Jobs and workers are read from the database, so only the site is scraped."""

import os
from collections.abc import Iterator

from django.db.models import Count
from django.http import HttpResponse
from drf_spectacular.utils import extend_schema
from prometheus_client import CONTENT_TYPE_LATEST, REGISTRY, CollectorRegistry, Metric, generate_latest
from prometheus_client.core import GaugeMetricFamily
from prometheus_client.multiprocess import MultiProcessCollector
from prometheus_client.registry import Collector
from rest_framework.request import Request

from annotate.api.access import SignedInView, require_admin
from annotate.models import Job
from annotate.operations import check_services, queues


class SiteCollector(Collector):
    def collect(self) -> Iterator[Metric]:
        up = GaugeMetricFamily("eventx_service_up", "Whether it answers.", labels=["service"])
        for service, answers in check_services():
            up.add_metric([service], answers)
        yield up
        states = queues()
        for figure in ("workers", "waiting", "running", "longest_wait_seconds"):
            gauge = GaugeMetricFamily(f"eventx_queue_{figure}", "As on the page of workers.", labels=["queue"])
            for queue in states:
                gauge.add_metric([queue.name], getattr(queue, figure))
            yield gauge
        jobs = GaugeMetricFamily("eventx_jobs", "Jobs on record.", labels=["kind", "state"])
        for kind, state, count in Job.objects.values_list("kind", "state").annotate(Count("id")):
            jobs.add_metric([kind, state], count)
        yield jobs


class MetricsView(SignedInView):
    @extend_schema(exclude=True)
    def get(self, request: Request) -> HttpResponse:
        require_admin(self.user)
        registry = CollectorRegistry()
        registry.register(SiteCollector())
        if "PROMETHEUS_MULTIPROC_DIR" in os.environ:
            MultiProcessCollector(registry)  # type: ignore[no-untyped-call]
        else:
            registry.register(REGISTRY)
        return HttpResponse(generate_latest(registry), CONTENT_TYPE_LATEST)
