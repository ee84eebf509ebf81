"""The long run: RANDOM_ACTIONS=20000 RANDOM_SEED=1 python3 start.py test -s tests/app/window/test_random_user.py"""

import gc
import os

from PySide6.QtGui import QGuiApplication
from random_user import RandomUser

ACTIONS = int(os.environ.get("RANDOM_ACTIONS", "300"))
SEED = int(os.environ.get("RANDOM_SEED", "1"))


def test_no_exception_hang_stale_plot_or_leak(student, tmp_path):
    user, footprints = RandomUser(student, SEED, tmp_path, most_points=3000), []
    with user.answering_dialogs():
        for count in range(1, ACTIONS + 1):
            user.act()
            if count % 20 == 0:
                user.check_the_picture()
                gc.collect(1)
            if count % 1000 == 0:
                footprints.append(user.footprint())
                print(count, "actions; widgets and objects:", *footprints[-1], flush=True)
    QGuiApplication.clipboard().clear()
    if len(footprints) >= 8:
        # The window's own size varies with the tabs that are built, so compare the halves at their fullest.
        half = len(footprints) // 2
        for counts in zip(*footprints, strict=True):
            assert max(counts[half:]) < 1.3 * max(counts[:half])
