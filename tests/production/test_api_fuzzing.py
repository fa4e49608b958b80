"""Schemathesis makes up requests from the OpenAPI schema. API_EXAMPLES asks for more of them."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

from tests.production.people import REPORTS, Manager
from tests.real_site import Site, site_environment

REVOKING = "DELETE /api/tokens/{token_id}"  # goes last, since it may revoke the token in use
# Most requests then name things that exist, and so get past the 404.
CONFIGURATION = """
[parameters]
"path.project_id" = 1
"path.document_id" = 9
[[operations]]
include-path-regex = "^/api/(password|tokens|users)"
headers = {{ Cookie = "{cookies}", X-CSRFToken = "{csrf}" }}
[[operations]]
include-path-regex = "^/api/(session|first-admin|invitation|join|reset)$"
headers = {{ Cookie = "eventx_csrf={csrf}", X-CSRFToken = "{csrf}" }}
"""


@pytest.mark.slow
def test_no_request_makes_the_server_fail(tmp_path):
    with site_environment(tmp_path / "home") as environment, Site(environment) as site:
        manager = Manager(site.url, site.secret)
        project = manager.new_project(REPORTS)
        manager.finished(manager.start(project, "releases", name="v1"))
        site.stop()
        site.workers = False
        site.start()
        cookies = dict(manager.http.cookies)
        (tmp_path / "schemathesis.toml").write_text(
            CONFIGURATION.format(cookies="; ".join(map("=".join, cookies.items())), csrf=cookies["eventx_csrf"])
        )
        command = [Path(sys.executable).with_name("st"), "run", f"{site.url}/api/openapi.json"]
        command += ["-H", f"Authorization: {manager.http.headers['Authorization']}", "--checks", "not_a_server_error"]
        command += ["--seed", "1", "--max-examples", os.environ.get("API_EXAMPLES", "8"), "--no-shrink"]
        command += ["--phases", "coverage,fuzzing" if "API_EXAMPLES" in os.environ else "fuzzing"]
        command += ["--generation-database", "none", "--suppress-health-check", "all", "--warnings", "off"]

        def fuzz(*selection):
            tried = subprocess.run([*command, *selection], cwd=tmp_path, capture_output=True, text=True)
            print(tried.stdout[-6000:])
            assert tried.returncode == 0

        fuzz("--exclude-name", REVOKING)
        assert manager.get(project)["counts"]["documents"] == 12
        fuzz("--include-name", REVOKING)
