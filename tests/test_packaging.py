import os
import re
import shutil
import subprocess
import sys

import pytest

from tests.corpora import ROOT
from tests.real_site import Api, Site, site_environment


@pytest.mark.slow
def test_an_install_from_git_serves_outside_the_checkout(tmp_path, playwright):
    """pip builds the wheel on the way, so this tries both."""
    listed = subprocess.run(
        ["git", "ls-files", "-zco", "--exclude-standard"], cwd=ROOT, check=True, capture_output=True
    )
    for name in filter(lambda name: (ROOT / name).is_file(), listed.stdout.decode().split("\0")):
        (tmp_path / "source" / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(ROOT / name, tmp_path / "source" / name)
    for command in ("init -q", "add -A", "-c user.name=test -c user.email=test@example.org commit -qm test"):
        subprocess.run(["git", *command.split()], cwd=tmp_path / "source", check=True)
    install = [sys.executable, "-m", "pip", "install", "-q", "--no-deps", "--target", tmp_path / "installed"]
    subprocess.run([*install, f"git+{(tmp_path / 'source').as_uri()}"], check=True)
    shutil.rmtree(tmp_path / "source")

    # -S leaves out the checkout, which the tests' own environment points at.
    command = [sys.executable, "-S", tmp_path / "installed/bin/eventx"]
    packages = os.pathsep.join([str(tmp_path / "installed"), *(p for p in sys.path if p.endswith("site-packages"))])
    with site_environment(tmp_path / "home", PYTHONPATH=packages) as environment, Site(environment, command) as site:
        requests = playwright.request.new_context()
        script = re.search(r'src="([^"]+\.js)"', requests.get(site.url).text())[1]
        assert requests.get(site.url + script).ok
        api = Api(requests, site).sign_in()
        project = api.post("projects", {"name": "sample", "preset": "sample"})["id"]
        assert api.wait_for_job(project, "import")["summary"]["en"].startswith("Documents added: 12.")
        requests.dispose()
