"""Builds the Windows installer and the portable zip in dist/. Run it with: python3 start.py installer"""

import shutil
import sys
import tomllib
import zipfile
from pathlib import Path

from conda_forge import conda_python, run
from PIL import Image
from windows_folder import PYTHON, ROOT, TAG, gather

SOURCES, DIST = ROOT / ".ci" / "windows", ROOT / "dist"
BUILD = DIST / "build"
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
VERSION = PROJECT["version"]
INSTALLER, PORTABLE = DIST / f"Practilab-{VERSION}-setup.exe", DIST / f"Practilab-{VERSION}-portable.zip"
MOST_MEGABYTES = 70


def draw_pictures() -> None:
    icon = Image.open(ROOT / "resources" / "icon.png")
    icon.save(BUILD / "practilab.ico", sizes=[(side, side) for side in (16, 20, 24, 32, 48, 64, 128, 256)])
    banner = Image.new("RGB", (328, 628), icon.getpixel((icon.width // 2, icon.height // 2))[:3])
    banner.paste(icon, ((banner.width - icon.width) // 2, (banner.height - icon.height) // 3), icon)
    banner.save(BUILD / "banner.bmp")


def compile_launchers(folder: Path, conda: Path) -> None:
    """In a terminal, Windows takes practilab.com first: the same program, with its output attached."""
    defines = (f'-DVERSION=\\"{VERSION}\\"', f"-DNUMBERS={VERSION.replace('.', ',')},0")
    folders = (f"-I{BUILD}", f"-I{SOURCES}")
    run("x86_64-w64-mingw32-windres", *defines, *folders, SOURCES / "launcher.rc", BUILD / "launcher.o")
    sources = (SOURCES / "launcher.c", BUILD / "launcher.o", conda / f"{TAG}.dll", "-lshlwapi", "-I", conda / "include")
    for name, kind in (("Practilab.exe", "-mwindows"), ("practilab.com", "-mconsole")):
        run("x86_64-w64-mingw32-gcc", "-Os", "-s", "-municode", kind, *sources, "-o", folder / name)


def make_installer(folder: Path) -> None:
    paths = sorted(folder.rglob("*"), reverse=True)  # A folder comes after what it holds.
    names = {path: str(path.relative_to(folder)).replace("/", "\\").replace("$", "$$") for path in paths}
    removal = (f'{"RMDir" if path.is_dir() else "Delete"} "$INSTDIR\\{name}"\n' for path, name in names.items())
    (BUILD / "removal.nsh").write_text("".join(removal), "utf-8")
    kilobytes = sum(path.stat().st_size for path in paths if path.is_file()) // 1024
    values = {"VERSION": VERSION, "BUILD": BUILD, "OUTPUT": INSTALLER, "KILOBYTES": kilobytes}
    defines = (f"-D{name}={value}" for name, value in values.items())
    run("makensis", "-V2", "-WX", "-INPUTCHARSET", "UTF8", *defines, SOURCES / "installer.nsi")


def make_portable(folder: Path) -> None:
    with zipfile.ZipFile(PORTABLE, "w", zipfile.ZIP_DEFLATED, compresslevel=9, strict_timestamps=False) as archive:
        for path in sorted(folder.rglob("*")):
            archive.write(path, path.relative_to(folder.parent))
        archive.mkdir(f"{folder.name}/Settings")  # See app/system/user_folder.py.


def main() -> None:
    shutil.rmtree(BUILD, ignore_errors=True)
    BUILD.mkdir(parents=True)
    folder = BUILD / "Practilab"
    print("Fetching Python and the packages", flush=True)
    conda = conda_python(BUILD / "conda", f"python={PYTHON}", "--platform", "win-64")
    gather(folder, conda, BUILD)
    draw_pictures()
    compile_launchers(folder, conda)
    print("Packing", flush=True)
    make_portable(folder)
    make_installer(folder)
    for path in (INSTALLER, PORTABLE):
        print(f"{path.relative_to(ROOT)}: {path.stat().st_size / 1e6:.1f} MB")
    if INSTALLER.stat().st_size >= MOST_MEGABYTES * 1e6:
        sys.exit(f"The installer is over the limit of {MOST_MEGABYTES} MB.")


if __name__ == "__main__":
    main()
