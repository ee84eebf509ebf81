"""Kernels, windows and the tuning of their width, with all that makes them fast."""

import numpy as np

# glibc hands freed memory back to the system until it has seen one large block freed (M_MMAP_THRESHOLD in mallopt(3)).
# Without this one, a small fit spends a third of its time getting the pages of its temporary arrays again.
np.empty(1 << 20)
