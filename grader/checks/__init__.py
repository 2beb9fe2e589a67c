"""The kinds of check, and all else that an assignment's checks.py is written with."""

from .actions import Actions, Frequencies
from .approximation import SoftmaxWorlds, with_features, with_tiles, with_trace_decay
from .base import Check, Finding, Trial
from .cases import Case, Scenario
from .convergence import Converges, action_values_of, optimal_action_values, state_values_of
from .exact import Exact
from .hidden import HiddenDraws, hidden_draw_checks
from .own_environment import gym_checks
from .plain import check
from .recipes import learning_checks
from .replay import Replay
from .sparse import SparseWorlds, corridor
from .tallies import COUNTING, Tallies, Tally
from .worlds import Worlds

__all__ = [
    "COUNTING",
    "SparseWorlds",
    "Tallies",
    "Tally",
    "corridor",
    "Actions",
    "Case",
    "Check",
    "Converges",
    "Exact",
    "Finding",
    "Frequencies",
    "HiddenDraws",
    "Replay",
    "Scenario",
    "SoftmaxWorlds",
    "Trial",
    "Worlds",
    "action_values_of",
    "check",
    "gym_checks",
    "hidden_draw_checks",
    "learning_checks",
    "optimal_action_values",
    "state_values_of",
    "with_features",
    "with_tiles",
    "with_trace_decay",
]
