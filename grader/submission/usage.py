"""The statements that a function seems to use, going by the names in its text.

No text can show all that code does, so this never decides which statements run. It words messages,
tells `--watch` what a save touched, and picks the slow statements that deserve more time.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Sequence

from .modules import Statement
from .names import Import
from .time_limit import check_reading_time


def used_by(roots: Iterable[str], statements: Sequence[Statement]) -> list[Statement]:
    """Return the statements that give a value to those names, or to any that they read in turn."""
    imported = {bound for each in statements if each.is_import for bound in each.binds}
    providers = defaultdict(list)
    for statement in statements:
        # `plt.show()` is a call of a library's, and changes nothing called `plt`.
        for provided in statement.binds | (statement.names.changes - imported):
            providers[provided].append(statement)
    wanted, used = list(roots), set()
    while wanted:
        check_reading_time()
        for statement in providers.pop(wanted.pop(), ()):
            used.add(statement)
            names = statement.names
            local_imports = [alias for node in names.imports for alias in node.names]
            modules = imported | {alias.asname or alias.name for alias in local_imports}
            wanted += names.reads
            wanted += [attribute for owner, attribute in names.attributes if owner in modules]
            if not isinstance(statement.node, Import) or statement.node.names[0].asname:
                wanted += [alias.name for alias in local_imports]
    return [statement for statement in statements if statement in used]
