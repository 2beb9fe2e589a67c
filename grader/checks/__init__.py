"""The kinds of check, and all else that an assignment's checks.py is written with."""

from ..drivers.networks.inputs import Batch, Buffer, Network, Optimizer, Tensor
from ..sandbox.calls import Rng
from . import horizon
from .actions import Actions
from .assertions import check
from .base import Check, Finding, Trial
from .cases import Case, Episodes, Scenario, Steps
from .convergence import Converges
from .exact import Exact
from .frequencies import Frequencies
from .groups import group
from .policies import EpsilonGreedy, Greedy
from .recipes.agents import pacman_checks, rl_glue_checks
from .recipes.approximation import SoftmaxWorlds, with_features, with_tiles, with_trace_decay
from .recipes.buffers import buffer_checks
from .recipes.hidden import HiddenDraws, counted_episodes, hidden_draw_checks
from .recipes.learning import learning_checks, long_run
from .recipes.networks import tensor_checks, training_checks, training_scenario
from .recipes.own_environment import gym_checks
from .recipes.schedules import decay_checks, without_decay
from .recipes.sparse import SparseWorlds, corridor
from .recipes.tallies import COUNTING, Tallies, Tally
from .recipes.true_values import action_values_of, optimal_action_values, state_values_of
from .recipes.worlds import Worlds
from .replay import Replay
from .withholding import withheld

__all__ = [
    "COUNTING",
    "SparseWorlds",
    "Tallies",
    "Tally",
    "corridor",
    "Actions",
    "Batch",
    "Buffer",
    "Case",
    "Check",
    "Converges",
    "Episodes",
    "EpsilonGreedy",
    "Exact",
    "Finding",
    "Frequencies",
    "Greedy",
    "HiddenDraws",
    "Network",
    "Optimizer",
    "Replay",
    "Rng",
    "Scenario",
    "SoftmaxWorlds",
    "Steps",
    "Tensor",
    "Trial",
    "Worlds",
    "action_values_of",
    "buffer_checks",
    "check",
    "counted_episodes",
    "decay_checks",
    "group",
    "gym_checks",
    "hidden_draw_checks",
    "horizon",
    "learning_checks",
    "long_run",
    "optimal_action_values",
    "pacman_checks",
    "rl_glue_checks",
    "state_values_of",
    "tensor_checks",
    "training_checks",
    "training_scenario",
    "with_features",
    "with_tiles",
    "with_trace_decay",
    "withheld",
    "without_decay",
]
