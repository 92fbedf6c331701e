"""`make` installs ngspice only where it is missing."""

import os
import subprocess
import sys

import pytest

from helpers import NO_NGSPICE, ROOT, needs_ngspice


def script(path, body):
    path.write_text(f"#!/bin/sh\n{body}\n")
    path.chmod(0o755)
    return path


@pytest.mark.parametrize(
    ("environment", "installs"), [pytest.param({}, False, marks=needs_ngspice), (NO_NGSPICE, True)]
)
def test_the_package_manager_runs_only_if_ngspice_is_missing(tmp_path, environment, installs):
    called = tmp_path / "called"
    for stand_in in ("apt-get", "sudo"):
        script(tmp_path / stand_in, f'touch "{called}"')
    hexanalog = script(tmp_path / "hexanalog", f'exec "{sys.executable}" -m hexanalog "$@"')
    subprocess.run(
        ["sh", ROOT / ".ci/install-ngspice", hexanalog],
        env=os.environ | environment | {"PATH": f"{tmp_path}{os.pathsep}{os.environ['PATH']}"},
        capture_output=True,
        check=True,
    )
    assert called.exists() == installs
