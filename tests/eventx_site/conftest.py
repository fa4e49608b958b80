import subprocess

import pytest

from tests.real_site import EVENTX, site_environment


@pytest.fixture
def eventx(tmp_path):
    with site_environment(tmp_path / "home") as environment:

        def run(*arguments, status=0, command=EVENTX):
            done = subprocess.run([*command, *arguments], env=environment, cwd=tmp_path, capture_output=True, text=True)
            assert done.returncode == status, done.stderr
            assert "Traceback" not in done.stderr
            return done

        yield run
