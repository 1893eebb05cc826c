"""`make sweep`: many draws, over every JDK that is installed."""

import os
from pathlib import Path

import pytest
from draws import draws, run_draw
from harness import JDKS
from jdks import describe, find_more_jdks

HOME = os.environ.get("SWEEP_JDK")
BUILDS = [describe(Path(HOME))] if HOME else JDKS + find_more_jdks()
SEEDS = int(os.environ.get("SWEEP_SEED", 1)), int(os.environ.get("SWEEP_DRAWS", 500))


@pytest.mark.parametrize("seed, build", list(draws(BUILDS, *SEEDS)))
def test_draw(seed, build, start, public):
    run_draw(seed, build, start, public)
