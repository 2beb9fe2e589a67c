"""The packages that a course's answers may import. docs/packages.md describes the setting."""

from __future__ import annotations

import sys
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import PurePosixPath
from typing import TYPE_CHECKING, Any

from ..errors import CourseError
from .settings import refuse_unknown, require

if TYPE_CHECKING:
    from packaging.requirements import Requirement

# The import names of the distributions that every course allows, since grade itself needs them.
ALWAYS_ALLOWED = {
    "gymnasium": ("gymnasium", "gym"),
    "ipython": ("IPython",),
    "matplotlib": ("matplotlib", "mpl_toolkits", "pylab"),
    "numpy": ("numpy",),
    "tqdm": ("tqdm",),
}
_ALLOWED_MODULES = frozenset(
    ["grader", "__main__", *(name for names in ALWAYS_ALLOWED.values() for name in names)]
)
# Common distributions whose import name cannot be guessed where they are not installed.
IMPORT_NAMES = {
    "beautifulsoup4": "bs4",
    "dm-haiku": "haiku",
    "opencv-python": "cv2",
    "opencv-python-headless": "cv2",
    "pillow": "PIL",
    "pygame-ce": "pygame",
    "python-dateutil": "dateutil",
    "pyyaml": "yaml",
    "scikit-image": "skimage",
    "scikit-learn": "sklearn",
}


@dataclass(frozen=True)
class Package:
    """One entry of `packages` in course.toml or an assignment.toml."""

    requirement: Requirement
    imports: tuple[str, ...] = ()  # the import names that the author stated

    @property
    def name(self) -> str:
        """The distribution's name, normalised as pip does."""
        from packaging.utils import canonicalize_name

        return canonicalize_name(self.requirement.name)


class Packages:
    """A list of packages. Installed metadata is read only when names alone cannot answer."""

    def __init__(self, entries: Sequence[Any] = (), where: object = "packages") -> None:
        self.declared = [_read_entry(entry, where) for entry in entries]

    @classmethod
    def joined(cls, lists: Iterable[Packages]) -> Packages:
        """Return the entries of all the lists, each once."""
        whole = cls()
        whole.declared = list(dict.fromkeys(entry for each in lists for entry in each.declared))
        return whole

    def declares(self, distribution: str) -> bool:
        """Return whether any requirement names this distribution."""
        return bool(self.requirements_for(distribution))

    def requirements_for(self, distribution: str) -> list[str]:
        """Return the requirements that name this distribution."""
        return [str(each.requirement) for each in self.declared if each.name == distribution]

    @property
    def requirements(self) -> list[str]:
        """The declared packages, as lines of a pip requirements file."""
        return [str(package.requirement) for package in self.declared]

    def allows(self, module: str) -> bool:
        """Return whether answers may import this module, whether or not it is installed."""
        top = module.partition(".")[0]
        if top in _ALLOWED_MODULES or top in sys.stdlib_module_names:
            return True
        return top in self._expected_modules or top in self._installed_modules

    def missing(self) -> list[str]:
        """Return the requirements that this Python lacks, or has in a version that they exclude."""
        requirements = [package.requirement for package in self.declared]
        return [str(each) for each in requirements if applies(each) and not _is_met(each)]

    @cached_property
    def _expected_modules(self) -> set[str]:
        """The import names that the declaration gives or suggests."""
        modules: set[str] = set()
        for package in self.declared:
            guess = IMPORT_NAMES.get(package.name, package.name.replace("-", "_"))
            modules.update(package.imports or [guess])
        return modules

    @cached_property
    def _installed_modules(self) -> set[str]:
        return {module for package in self.declared for module in _modules_of(package.name)}


def pip_arguments(requirements: Iterable[str]) -> str:
    """Return the requirements as they are typed after `pip install`, in any shell."""
    return " ".join('"{}"'.format(each.replace('"', "'")) for each in requirements)


def _read_entry(entry: Any, where: object) -> Package:
    from packaging.requirements import InvalidRequirement, Requirement

    text, imports = entry, []
    if isinstance(entry, dict):
        refuse_unknown(entry, ("requirement", "imports"), where)
        text = require(entry, "requirement", str, where)
        imports = require({"imports": [], **entry}, "imports", list, f"{where}: {text}")
    expected = f'{where}: expected a pip requirement such as "scipy>=1.11", but found {text!r:.80}'
    if not isinstance(text, str) or not text.isprintable():
        raise CourseError(expected)
    try:
        requirement = Requirement(text)
    except InvalidRequirement as error:
        raise CourseError(f"{expected}: {str(error).splitlines()[0]}") from error
    for name in imports:
        if not (isinstance(name, str) and name.isidentifier()):
            raise CourseError(
                f'{where}: {text}: imports: expected a top-level name such as "sklearn", '
                f"but found {name!r:.80}"
            )
    if requirement.name in sys.stdlib_module_names:
        raise CourseError(f"{where}: {text}: the standard library is always allowed. Remove it.")
    try:
        applies(requirement)
    except (ValueError, KeyError) as error:
        raise CourseError(f"{where}: {text}: its marker cannot be evaluated: {error}") from error
    return Package(requirement, tuple(imports))


def applies(requirement: Requirement, extra: str = "") -> bool:
    """Return whether its environment marker, if it has one, holds on this machine."""
    return requirement.marker is None or requirement.marker.evaluate({"extra": extra})


def _is_met(requirement: Requirement) -> bool:
    """Return whether it is installed in an allowed version, with what its extras add."""
    from importlib import metadata

    from packaging.requirements import Requirement

    try:
        installed = metadata.distribution(requirement.name)
    except metadata.PackageNotFoundError:
        return False
    if not requirement.specifier.contains(installed.version, prereleases=True):
        return False
    return all(
        _is_met(needed)
        for extra in requirement.extras
        for needed in map(Requirement, installed.requires or [])
        if applies(needed, extra) and not applies(needed)
    )


def _modules_of(distribution: str) -> set[str]:
    """Return the top-level import names of a distribution, or none if it is not installed."""
    from importlib import metadata

    try:
        installed = metadata.distribution(distribution)
    except metadata.PackageNotFoundError:
        return set()
    if listed := installed.read_text("top_level.txt"):
        return set(listed.split())
    paths = [PurePosixPath(file) for file in installed.files or []]
    code = [path for path in paths if path.suffix in (".py", ".so", ".pyd")]
    return {path.parts[0].partition(".")[0] for path in code}
