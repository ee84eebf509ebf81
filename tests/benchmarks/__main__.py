"""Prints the tables of docs/speed.md and docs/recommended.md. Name parts to run only those."""

import os
import sys
import tempfile

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

if __name__ == "__main__":
    import accuracy_curves
    import accuracy_density
    import engine
    import features
    import growth
    import marking
    import sliders
    import window

    parts = {
        "engine": engine.main,
        "recommended": engine.recommended,
        "window": window.main,
        "sliders": sliders.at_defaults,
        "large": sliders.at_large_n,
        "growth": growth.main,
        "tables": growth.labs_on_a_table,
        "features": features.main,
        "marking": marking.main,
        "densities": accuracy_density.main,
        "curves": accuracy_curves.main,
    }
    with tempfile.TemporaryDirectory() as folder:
        os.environ["PRACTILAB_HOME"] = folder
        for name in sys.argv[1:] or parts:
            print(f"\n## {name}\n", flush=True)
            parts[name]()
