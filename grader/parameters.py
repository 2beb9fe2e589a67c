"""A function's parameters, and the names that authors commonly give to the same one.

Recipes write cases in the usual names, such as `epsilon`. This module is how those reach a
function whose author wrote `eps`, and the only one outside the recipes that knows any such name.
"""

from __future__ import annotations

import ast
import inspect
from collections.abc import Callable, Collection, Iterable, Mapping
from typing import Any

ENV, RNG, SEED, EPISODES = "env", "rng", "seed", "n_episodes"
EPSILON, GAMMA, ALPHA = "epsilon", "gamma", "alpha"

# Each usual name, with the others that mean the same. Case and underscores do not count.
_SYNONYMS = {
    ENV: "environment gym_env",
    RNG: "generator gen prng random_generator np_random",
    SEED: "random_seed rng_seed",
    EPISODES: "num_episodes episodes n_eps num_eps nb_episodes number_of_episodes episode_count "
    "total_episodes max_episodes n_training_episodes",
    EPSILON: "eps ε exploration_rate explore_rate exploration_prob exploration_probability "
    "epsilon_start eps_start start_epsilon initial_epsilon epsilon_0 eps_0",
    "epsilon_decay": "eps_decay decay decay_rate exploration_decay",
    "epsilon_min": "eps_min min_epsilon min_eps eps_end epsilon_end final_epsilon epsilon_final",
    GAMMA: "discount discount_factor discount_rate discounting γ",
    ALPHA: "lr learning_rate step_size α",
    "lam": "lambda_ lambd lmbda lamda trace_decay λ",
    "sigma": "std stddev std_dev action_std noise_std σ",
    "policy": "pi π",
    "target": "target_policy",
    "behavior": "behaviour behavior_policy behaviour_policy",
}


def _bare(name: str) -> str:
    return name.lower().replace("_", "")


_USUAL = {
    _bare(name): usual for usual, others in _SYNONYMS.items() for name in (usual, *others.split())
}

Names = Mapping[str, str]  # from an author's own name for a parameter to the usual one


def usual_name(name: str, names: Names | None = None) -> str:
    """Return the usual name of a parameter, which is its own if no other is known."""
    name = names.get(name, name) if names else name
    return _USUAL.get(_bare(name), name)


class Parameters(tuple[str, ...]):
    """The names of a function's parameters, in order, and how each may be passed."""

    optional: Collection[str] = ()  # those with a default
    keyword_only: Collection[str] = ()

    @classmethod
    def of_definition(cls, arguments: ast.arguments) -> Parameters:
        """Return those of a `def`, less any `*args` and `**kwargs`."""
        positional = [each.arg for each in (*arguments.posonlyargs, *arguments.args)]
        keywords = [each.arg for each in arguments.kwonlyargs]
        defaults = zip(keywords, arguments.kw_defaults, strict=True)
        parameters = cls([*positional, *keywords])
        parameters.keyword_only = keywords
        parameters.optional = [
            *positional[len(positional) - len(arguments.defaults) :],
            *(name for name, default in defaults if default),
        ]
        return parameters

    @classmethod
    def of_driver(cls, driver: Callable[..., Any]) -> Parameters:
        """Return all but the first, which takes the function or class that is driven."""
        _, *own = inspect.signature(driver).parameters.values()
        own = [each for each in own if each.kind not in (each.VAR_POSITIONAL, each.VAR_KEYWORD)]
        parameters = cls(each.name for each in own)
        parameters.keyword_only = [each.name for each in own if each.kind == each.KEYWORD_ONLY]
        parameters.optional = [each.name for each in own if each.default is not each.empty]
        return parameters


def takes_any_arguments(driver: Callable[..., Any]) -> bool:
    """Return whether the driver's subject is followed by `*arguments`."""
    _, *own = inspect.signature(driver).parameters.values()
    return bool(own) and own[0].kind == own[0].VAR_POSITIONAL


def parameter_for(usual: str, parameters: Iterable[str], names: Names | None = None) -> str | None:
    """Return the parameter that has this meaning, if any.

    One that `names` maps comes first, then one with the usual name itself, and then a synonym.
    """
    found = [name for name in parameters if usual_name(name, names) == usual]
    return min(found, key=lambda name: (name not in (names or ()), name != usual), default=None)
