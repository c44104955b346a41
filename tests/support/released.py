"""The source of version 0.1.0, from the repository's history."""

import io
import subprocess
import tarfile
from pathlib import Path

COMMIT = "8aca1f0"


def released(*paths):
    command = ["git", "-C", Path(__file__).parents[2], "archive", COMMIT, *paths]
    return tarfile.open(fileobj=io.BytesIO(subprocess.check_output(command)))
