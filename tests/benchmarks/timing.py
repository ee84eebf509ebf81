import statistics
import time


def median_time(work, seconds=1.0):
    """The median time of work(0), work(1)… over about this long, and the result of work(0)."""
    times, results = [], {}
    while sum(times) < (seconds if len(times) >= 5 else 4 * seconds):
        start = time.perf_counter()
        results.setdefault("first", work(len(times)))
        times.append(time.perf_counter() - start)
    return statistics.median(times), results["first"]


def duration(seconds):
    return f"{seconds:.3g} s" if seconds >= 1 else f"{1000 * seconds:.3g} ms"


def print_row(*cells):
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)


def print_header(*titles):
    print_row(*titles)
    print("|" + "---|" * len(titles))


def print_race(work, peer, ours, theirs, target=None):
    ratio = theirs / ours
    verdict = "" if target is None else f"{target:g}×" + ("" if ratio >= target else ", **missed**")
    print_row(
        work, peer, duration(ours), duration(theirs), f"{ratio:.3g}×" if ratio < 100 else f"{ratio:.0f}×", verdict
    )
