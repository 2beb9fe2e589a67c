"""A Q-learning agent for Pacman."""

import random

import util
from learningAgents import ReinforcementAgent


class QLearningAgent(ReinforcementAgent):
    """Learns a Q-value for each state and action, and acts epsilon-greedily on them.

    A state is a tuple and an action is a string. `self.getLegalActions(state)` lists a state's
    actions, which differ from state to state. Q-values can have any sign and any size.

    Use `self.epsilon`, `self.alpha` and `self.discount` as they are given: none of them changes
    over time. Each agent has its own Q-values, which only `update` changes. Any source of
    randomness will do, such as `util.flipCoin` and `random.choice`, so long as you do not seed it.
    """

    def __init__(self, **args):
        """Set up the Q-values, stored in any way that you like."""
        ReinforcementAgent.__init__(self, **args)
        ### BEGIN SOLUTION
        self.qValues = util.Counter()
        ### END SOLUTION

    def getQValue(self, state, action):
        """Return Q(state, action), which is 0.0 for a pair that has never been updated."""
        ### BEGIN SOLUTION
        return self.qValues[(state, action)]
        ### END SOLUTION

    def computeValueFromQValues(self, state):
        """Return the largest Q-value among the state's legal actions, or 0.0 if it has none.

        A legal action that has never been updated counts too, with its Q-value of 0.0.
        """
        ### BEGIN SOLUTION
        actions = self.getLegalActions(state)
        if not actions:
            return 0.0
        return max(self.getQValue(state, action) for action in actions)
        ### END SOLUTION

    def computeActionFromQValues(self, state):
        """Return a legal action with the largest Q-value, or None if there is no legal action.

        A legal action that has never been updated counts too. Break exact ties in any way.
        """
        ### BEGIN SOLUTION
        actions = self.getLegalActions(state)
        if not actions:
            return None
        best = max(self.getQValue(state, action) for action in actions)
        return random.choice([a for a in actions if self.getQValue(state, a) == best])
        ### END SOLUTION

    def getAction(self, state):
        """Return the action to take, or None if there is no legal action.

        With probability `self.epsilon`, pick uniformly among all the legal actions, the best
        included. Otherwise take a best action, as `computeActionFromQValues` does.
        """
        ### BEGIN SOLUTION
        legalActions = self.getLegalActions(state)
        if not legalActions:
            return None
        if util.flipCoin(self.epsilon):
            return random.choice(legalActions)
        return self.computeActionFromQValues(state)
        ### END SOLUTION

    def update(self, state, action, nextState, reward):
        """Learn from one transition. The game calls this after each move.

        Move Q(state, action) the fraction `self.alpha` of the way towards the reward plus
        `self.discount` times the value of nextState, as `computeValueFromQValues` defines it.
        """
        ### BEGIN SOLUTION
        sample = reward + self.discount * self.computeValueFromQValues(nextState)
        old = self.getQValue(state, action)
        self.qValues[(state, action)] = old + self.alpha * (sample - old)
        ### END SOLUTION
