"""The base class of an RL-Glue agent. There is nothing to change here."""

from abc import ABC, abstractmethod


class BaseAgent(ABC):
    """RL-Glue calls `agent_init` once, and the other methods as each episode goes along."""

    @abstractmethod
    def agent_init(self, agent_info):
        """Prepare for a new experiment."""

    @abstractmethod
    def agent_start(self, state):
        """Return the first action of an episode."""

    @abstractmethod
    def agent_step(self, reward, state):
        """Learn from the last action, and return the next."""

    @abstractmethod
    def agent_end(self, reward):
        """Learn from the action that ended the episode."""
