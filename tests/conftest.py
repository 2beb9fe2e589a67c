"""The `deep` marker, a browser, and for the unprivileged user: root, and a Python open to all."""

import os
import shutil
import subprocess
import sys
import sysconfig
import tempfile
import venv
import zipfile
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path

import pytest

from grader.course.installing import CPU_BUILDS
from grader.sandbox.confinement import paths
from grader.sandbox.settings import library_path

BROWSER_FLAGS = (
    "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking "
    "--disable-component-update --disable-sync"
)


def pytest_runtest_setup(item):
    """Skip a test marked `deep` without PyTorch. In CI it may not be skipped."""
    if item.get_closest_marker("deep") and not find_spec("torch"):
        give_up = pytest.fail if os.environ.get("CI") == "true" else pytest.skip
        give_up("needs PyTorch, which the extra `deep` installs")


@dataclass
class PublicPython:
    """An interpreter and this environment's libraries, less grade, that every user can read."""

    executable: Path
    libraries: list[Path]

    def lend_libraries(self, environment):
        """Puts the libraries on a virtual environment's path, and returns its site-packages."""
        [site] = environment.glob("lib/*/site-packages")
        (site / "libraries.pth").write_text("\n".join(map(str, self.libraries)), encoding="utf-8")
        return site

    def build_image(self, root, archive, wheels):
        """Runs a Gradescope zip's setup.sh. The libraries are borrowed, so pip needs no index."""
        root.chmod(0o755)
        with zipfile.ZipFile(archive) as opened:
            opened.extractall(root / "source")
        if (cpu := root / "source" / "requirements-cpu.txt").exists():
            index = (wheels / "cpu").as_uri()
            cpu.write_text(cpu.read_text("utf-8").replace(CPU_BUILDS, index), encoding="utf-8")
        shutil.copy(root / "source" / "run_autograder", root)
        (root / "run_autograder").chmod(0o755)
        path = os.pathsep.join([str(self.executable.parent), os.environ["PATH"]])
        environment = {name: value for name, value in os.environ.items() if "PIP_" not in name}
        environment |= {"PIP_CONFIG_FILE": os.devnull, "PIP_INDEX_URL": wheels.as_uri()}
        environment |= {"PIP_NO_DEPS": "1", "PIP_FIND_LINKS": str(wheels)}
        environment |= {"PIP_DISABLE_PIP_VERSION_CHECK": "1"}
        environment |= {"AUTOGRADER_ROOT": str(root), "PATH": path}
        subprocess.run(["bash", root / "source" / "setup.sh"], env=environment, check=True)
        self.lend_libraries(root / "venv")


def _link_or_copy(source, target):
    """A hard link is quick, but shares its mode with the original, which must stay as it is."""
    if os.stat(source).st_mode & 0o004:
        try:
            return os.link(os.path.realpath(source), target)
        except OSError:
            pass
    shutil.copyfile(source, target)
    os.chmod(target, 0o755)


def _mirror(source, target, left_out):
    def ignore(folder, names):
        return shutil.ignore_patterns(*left_out)(folder, names) if folder == str(source) else ()

    shutil.copytree(source, target, ignore=ignore, copy_function=_link_or_copy)
    for folder, _, _ in os.walk(target):
        os.chmod(folder, 0o755)
    return target


@pytest.fixture(scope="session")
def public_python():
    """A copy in a temporary folder, since Python often lies in a private one such as /root."""
    mask = os.umask(0o022)
    with tempfile.TemporaryDirectory() as folder:
        root, standard = Path(folder), Path(sysconfig.get_path("stdlib"))
        root.chmod(0o755)
        executable = root / "bin" / "python3"
        executable.parent.mkdir()
        original = os.path.realpath(sys.executable)
        if paths.is_public(str(standard)):
            executable.symlink_to(original)
        else:  # Python finds its standard library from the place of its executable
            _link_or_copy(original, executable)
            copy = root / standard.relative_to(sys.base_prefix)
            _mirror(standard, copy, ["site-packages", "test", "config-*", "idlelib"])
            for shared in standard.parent.glob("*.so*"):
                _link_or_copy(shared, copy.parent / shared.name)
        sites = [Path(entry) for entry in library_path() if entry.endswith("-packages")]
        libraries = [
            _mirror(site, root / f"libraries-{number}" / site.name, ["grader", "*rlgrade*"])
            for number, site in enumerate(filter(Path.is_dir, sites))
        ]
        os.umask(mask)
        yield PublicPython(executable, libraries)


@pytest.fixture(scope="session")
def python_without_torch(tmp_path_factory):
    """The interpreter of an environment that has all of this one's libraries but PyTorch."""
    if not find_spec("torch"):
        return sys.executable
    root = tmp_path_factory.mktemp("without-torch")
    venv.create(root / "venv", symlinks=os.name != "nt")
    [own] = root.glob("venv/[Ll]ib/**/site-packages")
    sites = [Path(entry) for entry in library_path() if entry.endswith("-packages")]
    for number, site in enumerate(filter(Path.is_dir, sites)):
        copy = _mirror(site, root / str(number) / site.name, ["*torch*", "sympy*", "networkx*"])
        line = f"import site; site.addsitedir({str(copy)!r})"
        (own / f"{number}.pth").write_text(line, encoding="utf-8")
    return str(root / "venv" / ("Scripts/python.exe" if os.name == "nt" else "bin/python"))


@pytest.fixture
def as_root():
    """Skips the test unless root can become another user. In CI, root may not skip it."""
    if sys.platform != "linux" or os.geteuid() != 0:
        pytest.skip("needs root, on Linux")
    from grader.sandbox.confinement import restrictions

    home_is_closed = not Path("~root").expanduser().stat().st_mode & 0o001
    if not (restrictions.spare_users() and home_is_closed):
        give_up = pytest.fail if os.environ.get("CI") == "true" else pytest.skip
        give_up("needs a root that may change user, and whose home is closed to others")


@pytest.fixture(scope="module")
def browser():
    webdriver = pytest.importorskip("selenium.webdriver")
    program = next(filter(None, map(shutil.which, ("chromium", "google-chrome"))), None)
    if not (program and shutil.which("chromedriver")):
        pytest.skip("needs Chromium and chromedriver on the PATH")

    class Browser(webdriver.Chrome):
        def set_width(self, width):
            """A window cannot be made as narrow as a phone."""
            screen = {"width": width, "height": 900, "deviceScaleFactor": 1, "mobile": False}
            self.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", screen)

    options = webdriver.ChromeOptions()
    options.binary_location = program
    for flag in [*BROWSER_FLAGS.split(), "--hide-scrollbars"]:
        options.add_argument(flag)
    if hasattr(os, "geteuid") and os.geteuid() == 0:
        options.add_argument("--no-sandbox")
    with Browser(options, webdriver.ChromeService(shutil.which("chromedriver"))) as driver:
        yield driver
