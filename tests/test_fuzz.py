"""The long run: FUZZ_INPUTS=1000 FUZZ_SEED=1 python3 start.py test -s tests/test_fuzz.py

Input N of a kind has the seed FUZZ_SEED + N, so FUZZ_INPUTS=1 with that seed and -k KIND replays it.
"""

import os
import shutil
import time
from collections import Counter
from multiprocessing.connection import wait

import pytest
from fuzzer import KINDS, attempt

from practilab.core.base.processes import Process

INPUTS = int(os.environ.get("FUZZ_INPUTS", "3"))
SEED = int(os.environ.get("FUZZ_SEED", "1"))
HUNG_SECONDS = 120
READING_SECONDS = 5 if "FUZZ_INPUTS" in os.environ else HUNG_SECONDS
"""Of the processor's time. The quick run must pass on any machine."""


class Child:
    def __init__(self):
        self.process = Process()

    def attempt(self, *arguments):
        self.process.begin(attempt, (*arguments, READING_SECONDS))
        outcome = self.process.receive()[1] if wait(self.process.signals, HUNG_SECONDS) else "It hung."
        if isinstance(outcome, tuple):
            return outcome
        self.process.stop()
        self.process = Process()
        return str(outcome), ""


@pytest.fixture(scope="module")
def child():
    yield (made := Child())
    made.process.stop()


@pytest.mark.parametrize("kind", KINDS)
def test_damaged_input_is_refused_or_works(kind, child, tmp_path):
    outcomes, start = Counter(), time.monotonic()
    for seed in range(SEED, SEED + INPUTS):
        (folder := tmp_path / str(seed)).mkdir()
        outcome, details = child.attempt(kind, seed, folder)
        outcomes[outcome] += 1
        if outcome in ("opened", "refused"):
            shutil.rmtree(folder)
        elif outcomes[outcome] == 1 or not details:
            print(f"\n{kind}, FUZZ_SEED={seed}: {outcome}\nThe input is in {folder}\n{details}", flush=True)
    print(f"\n{kind}: {dict(outcomes)} in {time.monotonic() - start:.0f} s", flush=True)
    assert outcomes.keys() <= {"opened", "refused"}
