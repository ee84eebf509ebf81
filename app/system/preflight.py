"""Checks that Qt can start. Left to find out for itself, it aborts the process."""

import ctypes
import os
import socket
import sys
from pathlib import Path

from practilab.app.system import system_libraries
from practilab.core.base.text import InputError, _

_WITHOUT_DISPLAY = {"offscreen", "minimal", "minimalegl", "vnc", "eglfs", "linuxfb", "vkkhrdisplay"}


def check_qt(*, window: bool) -> None:
    """Raise an InputError that says what to do if Qt cannot draw or, with `window`, open a window."""
    if sys.platform != "linux":
        return  # elsewhere Qt brings all it needs
    missing = system_libraries.missing_for_drawing()
    platforms = _platforms() if window else ["offscreen"]
    if _WITHOUT_DISPLAY.intersection(platforms):
        _require(missing)
        return

    problems = []
    for platform in platforms:  # Qt takes the first that works
        try:
            _check_platform(platform, missing)
        except InputError as problem:
            problems.append(problem)
        else:
            return
    raise problems[0]


def _platforms() -> list[str]:
    """The plugins that Qt would try. The variable may hold a list, like "wayland;xcb:option"."""
    entries = os.environ.get("QT_QPA_PLATFORM", "").lower().split(";")
    chosen = [entry.partition(":")[0] for entry in entries if entry]
    return chosen or (["wayland", "xcb"] if os.environ.get("WAYLAND_DISPLAY") else ["xcb"])


def _check_platform(platform: str, missing: list[str]) -> None:
    if platform == "xcb":
        display = os.environ.get("DISPLAY")
        libraries, answers = system_libraries.X11, _x11_answers
    elif platform.startswith("wayland"):
        display = os.environ.get("WAYLAND_DISPLAY", "wayland-0")
        libraries, answers = system_libraries.WAYLAND, _wayland_answers
    else:
        raise InputError(_("Qt has no platform '{name}' here. Unset QT_QPA_PLATFORM.", name=platform))
    _require(missing + system_libraries.missing_packages(libraries))
    if not display:
        raise InputError(
            _(
                "There is no display to open the window on. Start Practilab from a desktop or with ssh -X, "
                "or use 'practilab run' and 'practilab export', which need none."
            )
        )
    if not answers(display):
        raise InputError(
            _(
                "The display {display} cannot be reached. Start Practilab as the desktop's own user, "
                "or use 'practilab run' and 'practilab export', which need no display.",
                display=display,
            )
        )


def _require(missing: list[str]) -> None:
    if missing:
        raise InputError(
            _(
                "Qt needs system packages that are missing. On Debian or Ubuntu, run: {command}",
                # Where a name now ends in t64, apt still accepts the old one.
                command=" ".join(["sudo apt-get install", *missing]),
            )
        )


def _x11_answers(display: str) -> bool:
    """Connect as Qt would, so that a refused authorisation shows too."""
    xcb = ctypes.CDLL("libxcb.so.1")
    xcb.xcb_connect.restype = ctypes.c_void_p
    # Left open: a bare X server resets when its last client leaves, and would turn Qt away meanwhile.
    connection = ctypes.c_void_p(xcb.xcb_connect(os.fsencode(display), None))
    return not xcb.xcb_connection_has_error(connection)


def _wayland_answers(display: str) -> bool:
    with socket.socket(socket.AF_UNIX) as compositor:
        try:
            compositor.connect(str(Path(os.environ.get("XDG_RUNTIME_DIR", ""), display)))
        except OSError:
            return False
    return True
