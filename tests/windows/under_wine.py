"""Runs pytest in a Windows Python under Wine, by default on `student_commands.py`.

It needs `wine`, `micromamba` and `uv` on PATH. docs/platforms.md says what Wine cannot show.
"""

import argparse
import os
import shutil
import subprocess
import sys
from pathlib import Path

HERE = Path(__file__).resolve().parent
PROJECT = HERE.parents[1]
WINE_SETTINGS = {
    "WINEDEBUG": "-all",
    # Wine's own C runtime lacks functions that numpy calls. .NET and a browser are not needed,
    # and the debugger would hold a crashed process for ever.
    "WINEDLLOVERRIDES": "ucrtbase=n,b;mscoree,mshtml,winedbg.exe=",
}
# Later releases call a Windows function that Wine 8 lacks.
RPDS = "rpds-py==0.18.0"
VERSIONS = ("3.10", "3.11", "3.12")  # of Python, for which that release has wheels


def run(*command: object) -> None:
    subprocess.run([str(part) for part in command], check=True, stdin=subprocess.DEVNULL)


def wine(*command: object) -> int:
    """Run a Windows program, through pipes: Python under Wine cannot write to a Unix file."""
    with subprocess.Popen(
        ["wine", *map(str, command)],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        errors="replace",
    ) as process:
        for line in process.stdout:
            print(line, end="", flush=True)
    return process.returncode


def require(code: int) -> None:
    if code:
        sys.exit(f"Setting up Windows's Python failed with exit code {code}.")


def install_python(base: Path, version: str, with_numpy: bool) -> None:
    shutil.rmtree(base, ignore_errors=True)  # what an unfinished run left
    packages = [f"python={version}", *(["numpy"] if with_numpy else [])]
    options = ["--platform", "win-64", "--override-channels", "--channel", "conda-forge"]
    run("micromamba", "create", "--quiet", "--yes", "--prefix", base, *options, *packages)
    shutil.rmtree(base / "lib", ignore_errors=True)  # micromamba's, and Wine would take it for Lib
    (base / "DLLs" / "_wmi.pyd").unlink(missing_ok=True)  # it crashes Wine 8


def install_libraries(home: Path, version: str, with_numpy: bool) -> None:
    target = ["--python-platform", "x86_64-pc-windows-msvc", "--python-version", version]
    wanted = ["--requirement", PROJECT / "pyproject.toml", RPDS, "pip", "hypothesis"]
    wanted += ["--only-binary", ":all:"]
    if not with_numpy:
        (excluded := home / "excluded.txt").write_text("numpy\n", encoding="utf-8")
        wanted += ["--excludes", excluded]
    run("uv", "pip", "install", "--quiet", *target, "--target", home / "Lib/site-packages", *wanted)


def set_up(folder: Path, version: str, is_conda: bool) -> tuple[Path, Path]:
    """Return Python and the folder of `grade.exe`. Only the project is installed afresh."""
    base = folder / f"{'conda' if is_conda else 'python'}-{version}"
    home = base if is_conda else folder / f"venv {version}"  # many a user's name has a space
    python = home / ("python.exe" if is_conda else "Scripts/python.exe")
    if not (ready := home / "ready").exists():
        require(wine("winecfg", "-v", "win10"))
        install_python(base, version, with_numpy=is_conda)
        if not is_conda:
            require(wine(base / "python.exe", "-m", "venv", "--without-pip", windows_path(home)))
        install_libraries(home, version, with_numpy=not is_conda)
        ready.touch()
    run("uv", "build", "--quiet", "--wheel", "--clear", "--out-dir", home / "wheel", PROJECT)
    [wheel] = (home / "wheel").glob("*.whl")
    options = ["--quiet", "--no-index", "--no-deps", "--no-compile", "--no-warn-script-location"]
    install = [python, "-m", "pip", "--isolated", "install", "--force-reinstall"]
    require(wine(*install, *options, windows_path(wheel)))
    return python, home / "Scripts"


def windows_path(path: Path) -> str:
    return "Z:" + str(path).replace("/", "\\")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, epilog="Other arguments go to pytest.")
    parser.add_argument("folder", type=Path, help="keeps Wine's and Python's files between runs")
    parser.add_argument("--python", choices=VERSIONS, default=VERSIONS[0])
    parser.add_argument(
        "--conda", action="store_true", help="use conda's numpy and no venv, as Anaconda does"
    )
    options, for_pytest = parser.parse_known_args()
    if missing := [tool for tool in ("wine", "micromamba", "uv") if not shutil.which(tool)]:
        parser.error(f"not on PATH: {', '.join(missing)}")
    folder = options.folder.resolve()
    folder.mkdir(parents=True, exist_ok=True)
    os.environ.update(WINE_SETTINGS, WINEPREFIX=str(folder / "wine"))
    python, scripts = set_up(folder, options.python, options.conda)
    # What activating the environment does.
    activated = [
        scripts,
        python.parent,
        *([python.parent / "Library/bin"] if options.conda else []),
    ]
    os.environ["WINEPATH"] = ";".join(map(windows_path, activated))
    os.chdir(PROJECT)
    names_tests = any(argument.startswith("tests") for argument in for_pytest)
    tests = [] if names_tests else ["tests/windows/student_commands.py"]
    return wine(python, "-m", "pytest", "-p", "no:cacheprovider", *tests, *for_pytest)


if __name__ == "__main__":
    sys.exit(main())
