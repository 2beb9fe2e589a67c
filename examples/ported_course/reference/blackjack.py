"""Monte Carlo control, for Blackjack and for any other game with few enough states."""

from collections import defaultdict

import numpy as np


def make_epsilon_greedy_policy(Q, epsilon, nA):
    """Return a function that gives, for a state, the probability of each of the nA actions.

    The function reads Q when it is called, so it follows later changes to Q.
    """

    def policy_fn(state):
        probs = np.ones(nA) * epsilon / nA
        probs[np.argmax(Q[state])] += 1.0 - epsilon
        return probs

    return policy_fn


def mc_control_epsilon_greedy(env, num_episodes, discount_factor=1.0, epsilon=0.1):
    """Return (Q, policy), by on-policy first-visit Monte Carlo control.

    `env` is any Gymnasium environment with `env.action_space.n` actions whose states can be the
    keys of a dict. In Blackjack a state is a tuple, but other games have other numbers of actions,
    rewards at every step, and states that come up again within an episode.

    Play `num_episodes` episodes, each until `terminated` or `truncated`, however long that takes.
    Draw each action epsilon-greedily from Q as it stood when the episode began: every action has
    the probability epsilon / n, and a best one 1 - epsilon more. Break ties in any way, keep
    `epsilon` constant, and fix no seed.

    Q is a dict from a state to its actions' values. Q[state][action] is the mean, over episodes,
    of the return that followed the first time that this action was taken in this state. The return
    is the next reward, plus `discount_factor` times the one after it, and so on to the episode's
    last step. A pair that was never tried has the value 0, or no entry.

    `policy(state)` returns the epsilon-greedy probabilities of the actions under the final Q.
    """
    nA = env.action_space.n
    Q = defaultdict(lambda: np.zeros(nA))
    ### BEGIN SOLUTION
    returns_sum = defaultdict(float)
    returns_count = defaultdict(int)
    policy = make_epsilon_greedy_policy(Q, epsilon, nA)

    for _ in range(num_episodes):
        episode = []
        state, _ = env.reset()
        done = False
        while not done:
            probs = policy(state)
            action = np.random.choice(np.arange(len(probs)), p=probs)
            next_state, reward, terminated, truncated, _ = env.step(action)
            episode.append((state, action, reward))
            state, done = next_state, terminated or truncated

        # Going backwards, an earlier visit's return replaces a later one's.
        first_returns = {}
        G = 0.0
        for state, action, reward in reversed(episode):
            G = reward + discount_factor * G
            first_returns[state, action] = G

        for (state, action), G in first_returns.items():
            returns_sum[state, action] += G
            returns_count[state, action] += 1
            Q[state][action] = returns_sum[state, action] / returns_count[state, action]

    return Q, policy
    ### END SOLUTION
