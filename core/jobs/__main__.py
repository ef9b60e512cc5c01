"""The process of one job. Its argument is the job's folder."""

import sys
from pathlib import Path

from .worker import run_alone

run_alone(Path(sys.argv[1]))
