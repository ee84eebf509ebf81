import socket
import sys

import pytest

from practilab.app.system import preflight, system_libraries
from practilab.app.system.preflight import check_qt
from practilab.core.base.text import InputError

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="only Linux needs the check")


@pytest.fixture(autouse=True)
def no_desktop(monkeypatch, tmp_path):
    for name in ("QT_QPA_PLATFORM", "DISPLAY", "WAYLAND_DISPLAY"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("XDG_RUNTIME_DIR", str(tmp_path))
    monkeypatch.setattr(system_libraries, "WAYLAND", {})
    monkeypatch.setattr(system_libraries, "X11", {})


def test_export_needs_no_display():
    check_qt(window=False)


@pytest.mark.parametrize("platform", ["offscreen", "offscreen:configfile=screens.json", "xcb;offscreen"])
def test_offscreen_window_needs_no_display(monkeypatch, platform):
    monkeypatch.setenv("QT_QPA_PLATFORM", platform)
    check_qt(window=True)


def test_no_display_names_the_commands_that_need_none():
    with pytest.raises(InputError, match=r"There is no display.*practilab run"):
        check_qt(window=True)


def test_display_that_cannot_be_reached(monkeypatch):
    monkeypatch.setenv("DISPLAY", "nonsense")
    with pytest.raises(InputError, match="The display nonsense cannot be reached"):
        check_qt(window=True)


def test_wayland_must_be_listening(monkeypatch, tmp_path):
    monkeypatch.setenv("WAYLAND_DISPLAY", "w")
    with pytest.raises(InputError, match="The display w cannot be reached"):
        check_qt(window=True)
    with socket.socket(socket.AF_UNIX) as compositor:
        compositor.bind(str(tmp_path / "w"))
        compositor.listen()
        check_qt(window=True)


def test_x11_stands_in_for_a_dead_wayland(monkeypatch):
    monkeypatch.setenv("WAYLAND_DISPLAY", "w")
    monkeypatch.setenv("DISPLAY", "desk")
    monkeypatch.setattr(preflight, "_x11_answers", lambda display: display == "desk")
    check_qt(window=True)


def test_unknown_platform(monkeypatch):
    monkeypatch.setenv("QT_QPA_PLATFORM", "cocoa")
    with pytest.raises(InputError, match="no platform 'cocoa'"):
        check_qt(window=True)


def test_missing_libraries_come_in_one_apt_command(monkeypatch):
    monkeypatch.setitem(system_libraries.DRAWING, "libabsent.so.1", "libabsent1")
    monkeypatch.setitem(system_libraries.X11, "libxcb-absent.so.0", "libxcb-absent0")
    with pytest.raises(InputError, match=r"sudo apt-get install libabsent1$"):
        check_qt(window=False)
    with pytest.raises(InputError, match=r"sudo apt-get install libabsent1 libxcb-absent0$"):
        check_qt(window=True)


def test_missing_font(monkeypatch, tmp_path):
    monkeypatch.setattr(system_libraries, "is_debian", lambda: True)
    monkeypatch.setattr(system_libraries, "FONT_FOLDERS", (str(tmp_path),))
    with pytest.raises(InputError, match="sudo apt-get install fonts-dejavu-core"):
        check_qt(window=False)
    (tmp_path / "Sans.ttf").touch()
    check_qt(window=False)
