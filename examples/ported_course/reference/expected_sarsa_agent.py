"""An Expected Sarsa agent for RL-Glue."""

import numpy as np
from agent import BaseAgent


class ExpectedSarsaAgent(BaseAgent):
    """Learns the action values of its own epsilon-greedy policy, in `self.q[state, action]`.

    That policy picks uniformly among all the actions, the best included, with probability
    `self.epsilon`. Otherwise it takes an action with the largest value. Exact ties may be broken
    in any way, as by `self.argmax`. Values can have any sign and any size.

    `self.epsilon`, `self.step_size` and `self.discount` never change. Any source of randomness
    will do, such as `self.rand_generator`, so long as you do not seed it yourself. You may add
    attributes and methods.
    """

    def agent_init(self, agent_info):
        """Read the settings, and start every value at 0. This method is given."""
        self.num_states = agent_info["num_states"]
        self.num_actions = agent_info["num_actions"]
        self.epsilon = agent_info["epsilon"]
        self.step_size = agent_info["step_size"]
        self.discount = agent_info["discount"]
        self.rand_generator = np.random.RandomState(agent_info["seed"])
        self.q = np.zeros((self.num_states, self.num_actions))

    def agent_start(self, state):
        """Return the policy's action, an integer, for the first state of an episode.

        Nothing is learned here, even if a time limit cut the last episode short.
        """
        ### BEGIN SOLUTION
        action = self._choose(state)
        self.prev_state, self.prev_action = state, action
        return action
        ### END SOLUTION

    def agent_step(self, reward, state):
        """Return the next action, and learn from the last, which led to `reward` and `state`.

        First choose the policy's action for `state`, from `self.q` as it is before this update.
        Then move the value of the previous state and action the fraction `self.step_size` of the
        way towards the reward plus `self.discount` times the expected value of `state` under the
        policy.
        """
        ### BEGIN SOLUTION
        action = self._choose(state)
        values = self.q[state]
        expected = (1 - self.epsilon) * np.max(values) + self.epsilon * np.mean(values)
        target = reward + self.discount * expected
        last = self.prev_state, self.prev_action
        self.q[last] += self.step_size * (target - self.q[last])
        self.prev_state, self.prev_action = state, action
        return action
        ### END SOLUTION

    def agent_end(self, reward):
        """Learn from the last action, which ended the episode, in place of `agent_step`.

        Move the value of the previous state and action the fraction `self.step_size` of the way
        towards the reward alone.
        """
        ### BEGIN SOLUTION
        last = self.prev_state, self.prev_action
        self.q[last] += self.step_size * (reward - self.q[last])
        ### END SOLUTION

    def argmax(self, q_values):
        """Return the index of the largest value, at random among ties. This method is given."""
        top = max(q_values)
        ties = [index for index, value in enumerate(q_values) if value == top]
        return self.rand_generator.choice(ties)

    ### BEGIN SOLUTION
    def _choose(self, state):
        if self.rand_generator.rand() < self.epsilon:
            return self.rand_generator.randint(self.num_actions)
        return self.argmax(self.q[state])

    ### END SOLUTION
