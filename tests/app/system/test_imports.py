import subprocess
import sys

TO_THE_FIRST_PICTURE = """
import os, sys
from practilab.app import cli
from practilab.app.plot.canvas import Canvas

def report(*_):
    print(*list(sys.modules), flush=True)
    import numpy.testing
    numpy.testing.assert_equal(1, 1)
    os._exit(0)

Canvas.paintEvent = report
cli.main([])
"""


def test_the_first_picture_waits_for_no_library_that_it_does_not_use():
    command = [sys.executable, "-c", TO_THE_FIRST_PICTURE]
    loaded = subprocess.run(command, capture_output=True, text=True, check=True, timeout=60).stdout.split()
    needless = ("numpy.f2py.", "numpy.testing.", "scipy.optimize", "ziamath", "docx")
    assert "scipy.special" in loaded
    assert not [name for name in loaded if name.startswith((*needless, "practilab.app.export"))]
