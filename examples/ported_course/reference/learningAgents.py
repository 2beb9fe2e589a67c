"""The base class of the Pacman agents. There is nothing to change here."""


class ReinforcementAgent:
    """An agent that learns from the transitions that the game passes to `update`."""

    def __init__(self, actionFn, epsilon=0.5, alpha=0.5, gamma=1.0):
        self.actionFn = actionFn
        self.epsilon = float(epsilon)  # the probability of exploring
        self.alpha = float(alpha)  # the learning rate
        self.discount = float(gamma)

    def getLegalActions(self, state):
        """Return the list of actions that can be taken in the state. A terminal state has none."""
        return self.actionFn(state)
