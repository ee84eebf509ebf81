"""What Qt needs from a Linux system, and the Debian or Ubuntu packages that provide it.

start.py reads this file before anything is installed, so it imports only the standard library.
"""

import ctypes
from pathlib import Path

DRAWING = {
    "libEGL.so.1": "libegl1",
    "libGL.so.1": "libgl1",
    "libglib-2.0.so.0": "libglib2.0-0",
    "libdbus-1.so.3": "libdbus-1-3",
    "libfontconfig.so.1": "libfontconfig1",
    "libxkbcommon.so.0": "libxkbcommon0",
}
X11 = {
    "libX11-xcb.so.1": "libx11-xcb1",
    "libxcb-cursor.so.0": "libxcb-cursor0",
    "libxcb-icccm.so.4": "libxcb-icccm4",
    "libxcb-keysyms.so.1": "libxcb-keysyms1",
    "libxcb-randr.so.0": "libxcb-randr0",
    "libxcb-shape.so.0": "libxcb-shape0",
    "libxcb-sync.so.1": "libxcb-sync1",
    "libxcb-xfixes.so.0": "libxcb-xfixes0",
    "libxcb-xkb.so.1": "libxcb-xkb1",
    "libxkbcommon-x11.so.0": "libxkbcommon-x11-0",
}
WAYLAND = {
    "libwayland-client.so.0": "libwayland-client0",
    "libwayland-cursor.so.0": "libwayland-cursor0",
}
FONT_PACKAGE = "fonts-dejavu-core"
FONT_FOLDERS = ("/usr/share/fonts", "/usr/local/share/fonts", "~/.local/share/fonts", "~/.fonts")


def is_debian() -> bool:
    """Also true of Ubuntu and the other systems built on Debian."""
    return Path("/etc/debian_version").exists()


def missing_packages(libraries: dict[str, str]) -> list[str]:
    return [package for library, package in libraries.items() if not _loads(library)]


def missing_for_drawing() -> list[str]:
    """What Qt lacks even with no window. Without a font it draws boxes for letters."""
    # Other systems may keep their fonts anywhere.
    lacks_font = is_debian() and not any(map(_holds_font, FONT_FOLDERS))
    return missing_packages(DRAWING) + ([FONT_PACKAGE] if lacks_font else [])


def missing_for_everything() -> list[str]:
    return missing_for_drawing() + missing_packages(X11 | WAYLAND)


def _loads(library: str) -> bool:
    try:
        ctypes.CDLL(library)
    except OSError:
        return False
    return True


def _holds_font(folder: str) -> bool:
    return any(Path(folder).expanduser().rglob("*.[ot]t[fc]"))
