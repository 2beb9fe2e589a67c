"""subtle: Numerator and denominator are multiplied separately and underflow in long episodes."""


def importance_ratio(states, actions, target, behavior):
    top = bottom = 1.0
    for s, a in zip(states, actions):
        top *= target[s, a]
        bottom *= behavior[s, a]
    return top / bottom
