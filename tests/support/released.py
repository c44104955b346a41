"""The source of the last release, from the repository's history."""

import io
import subprocess
import tarfile
from pathlib import Path

COMMIT = "b5824bb"


def released(*paths):
    command = ["git", "-C", Path(__file__).parents[2], "archive", COMMIT, *paths]
    return tarfile.open(fileobj=io.BytesIO(subprocess.check_output(command)))
