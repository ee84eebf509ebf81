import itertools
import os
import statistics
import subprocess
import sys
import time


def median_time(work, seconds=1.0):
    """The median time of work(0), work(1)… over about this long, and the result of work(0)."""
    times, results = [], {}
    while sum(times) < (seconds if len(times) >= 5 else 4 * seconds):
        start = time.perf_counter()
        results.setdefault("first", work(len(times)))
        times.append(time.perf_counter() - start)
    return statistics.median(times), results["first"]


def race(*works, seconds=2.0):
    """For each work, its least processor time per call and the result of work(0).

    They take turns in short bursts, so that a busy spell of the machine slows them alike.
    """
    turns, least = [itertools.count() for _work in works], [float("inf")] * len(works)
    results, began = {}, time.process_time()
    for done in itertools.count():
        if time.process_time() - began > (seconds if done >= 3 else 3 * seconds):
            break
        for place, work in enumerate(works):
            start, calls = time.process_time(), 0
            while (spent := time.process_time() - start) < 0.1 or not calls:
                results.setdefault(place, work(next(turns[place])))
                calls += 1
            least[place] = min(least[place], spent / calls)
    return least, list(results.values())


def practilab(*arguments):
    """Run the command in a new process, as a user does, and give its processor time, or on Windows the clock's."""
    command = [sys.executable, "-c", "import sys; from practilab.app.cli import main; sys.exit(main())"]
    before, began = os.times(), time.perf_counter()
    subprocess.run([*command, *map(str, arguments)], check=True, capture_output=True)
    after, elapsed = os.times(), time.perf_counter() - began
    return (after.children_user - before.children_user) + (after.children_system - before.children_system) or elapsed


def duration(seconds):
    return f"{seconds:.3g} s" if seconds >= 1 else f"{1000 * seconds:.3g} ms"


def print_row(*cells):
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)


def print_header(*titles):
    print_row(*titles)
    print("|" + "---|" * len(titles))


def verdict(target, is_met):
    return target + ("" if is_met else ", **missed**")


def print_race(work, peer, ours, theirs, target=None):
    """A target below 1 allows ours to be the slower, as when it has to do the peer's work and more."""
    ratio = theirs / ours
    shown = f"{ratio:.3g}×" if ratio < 100 else f"{ratio:.0f}×"
    aim = "" if target is None else verdict(f"{round(target, 2):g}×", ratio >= target)
    print_row(work, peer, duration(ours), duration(theirs), shown, aim)
