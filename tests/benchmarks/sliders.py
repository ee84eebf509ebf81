"""Every slider of every page, in the usual window and in lecture mode."""

import itertools
import statistics
import threading
import time

import psutil
from driver import Driver
from timing import duration, print_header, print_row

from practilab.core.base.processes import in_order, workers
from practilab.core.framework.lab import STUDY_PAGE
from practilab.core.labs import LABS

_LARGE_DOE = {"factors": 7, "replicates": 10}


def time_sliders(driver, lab, pages, values, moves):
    """The frame time of each slider that the pages show."""
    from practilab.app.widgets.controls import NumberControl

    times = {}
    for page in pages:
        tab = driver.show(lab.id, page.id, values)
        for name in lab.parameters():
            if isinstance(tab.panel.reveal(name), NumberControl):
                tab = driver.show(lab.id, page.id, values)
                times[f"`{name}` on {page.id}"] = driver.frame_time(tab.panel.reveal(name), moves)
    driver.settle()
    return times


def summary(times):
    slowest, quick = max(times, key=times.get), sum(seconds <= 1 / 60 for seconds in times.values())
    return (
        f"{quick} of {len(times)}",
        duration(statistics.median(times.values())),
        f"{duration(times[slowest])}, {slowest}",
    )


def at_defaults():
    print_header("Lab", "Mode", "Sliders at 60 frames a second", "Median frame", "Slowest slider", "Longest stall")
    for lecture in (False, True):
        driver = Driver(lecture)
        for lab in LABS.values():
            driver.longest_stall = 0
            times = time_sliders(driver, lab, [page for page in lab.pages if page.id != STUDY_PAGE], {}, 12)
            print_row(lab.id, "lecture" if lecture else "usual", *summary(times), duration(driver.longest_stall))
            if "estimator" in lab.parameters() and not lecture:
                driver.longest_stall = 0
                times = time_sliders(driver, lab, lab.pages[:1], {"estimator": "recommended"}, 12)
                print_row(lab.id, "recommended", *summary(times), duration(driver.longest_stall))
        driver.close()


class MemoryWatch(threading.Thread):
    def __init__(self):
        super().__init__(daemon=True)
        self.peak = 0

    def run(self):
        while True:
            self.peak = max(self.peak, psutil.Process().memory_info().rss)
            time.sleep(0.02)


def one_large_sitting(size):
    """Every lab in turn in one window, so the memory includes what the earlier labs keep."""
    (n, lecture), watch = size, MemoryWatch()
    watch.start()
    driver, rows = Driver(lecture), []
    for lab in list(LABS.values())[n > 10**5 :]:
        values, page = _LARGE_DOE if lab.id == "doe" else {"n": n}, lab.pages[0]
        driver.longest_stall = watch.peak = 0
        began = time.perf_counter()
        driver.show(lab.id, page.id, values)
        whole = time.perf_counter() - began
        times = time_sliders(driver, lab, [page], values, 3 if n == 10**5 else 1)
        tab = driver.show(lab.id, page.id, values)
        width = tab.panel.reveal("h") or tab.panel.reveal("beta")
        rows.append(
            (
                lab.id,
                "1,430 runs" if lab.id == "doe" else f"n = {n:,}",
                "lecture" if lecture else "usual",
                duration(whole),
                duration(driver.frame_time(width, 9)) if width else "—",
                summary(times)[2],
                duration(driver.longest_stall),
                f"{watch.peak / 1e6:.0f} MB",
            )
        )
    driver.close()
    return rows


def at_large_n():
    print_header("Lab", "Size", "Mode", "Whole page", "A move of h", "Slowest slider", "Longest stall", "Memory")
    for size in itertools.product((10**5, 10**6), (False, True)):
        with workers(1) as processes:
            for row in next(in_order(processes, one_large_sitting, [size])):
                print_row(*row)
