"""Bits shared by my solutions."""

from collections import defaultdict, namedtuple

import numpy as np

Step = namedtuple("Step", "state action reward after terminated truncated")


class Ring:
    """A first-in, first-out buffer with a fixed number of slots."""

    def __init__(self, capacity):
        self.slots, self.capacity, self.head, self.size = {}, capacity, 0, 0

    def __len__(self):
        return self.size

    def __iter__(self):
        return (self.slots[(self.head + i) % self.capacity] for i in range(self.size))

    def push(self, item):
        assert self.size < self.capacity
        self.slots[(self.head + self.size) % self.capacity] = item
        self.size += 1

    def pop(self):
        item = self.slots[self.head]
        self.head = (self.head + 1) % self.capacity
        self.size -= 1
        return item


def last_argmax(values):
    return max(range(len(values)), key=lambda a: (values[a], a))


def row_table(env):
    width = int(env.action_space.n)
    return defaultdict(lambda: np.zeros(width))


def row(pairs, state, env):
    return [pairs.get((state, a), 0.0) for a in range(env.action_space.n)]


def follow(policy):
    return lambda state: int(np.random.choice(len(policy[state]), p=policy[state]))


def episode(env, act, opening=None):
    """Yield steps lazily: an action is only chosen once the last step has been dealt with."""
    state, _ = env.reset()
    action = act(state) if opening is None else opening
    while True:
        after, reward, terminated, truncated, _ = env.step(action)
        yield Step(state, action, reward, after, terminated, truncated)
        if terminated or truncated:
            return
        state, action = after, act(after)


def episode_with_lookahead(env, act):
    """Yield (step, next action), drawing the next action first. It is None on termination."""
    state, _ = env.reset()
    action = act(state)
    while True:
        after, reward, terminated, truncated, _ = env.step(action)
        coming = None if terminated else act(after)
        yield Step(state, action, reward, after, terminated, truncated), coming
        if terminated or truncated:
            return
        state, action = after, coming


def backwards(steps, gamma):
    """Play the episode out, then yield (step, return) from last to first."""
    gain = 0.0
    for step in reversed(list(steps)):
        gain = step.reward + gamma * gain
        yield step, gain
