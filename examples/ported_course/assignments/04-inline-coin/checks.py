from grader.checks import Worlds, decay_checks, learning_checks, without_decay

WORLDS = Worlds(extra=without_decay, zeros=True)

CHECKS = {
    "decaying_q_learning": [
        *learning_checks(acts="greedily", truncation="bootstraps", worlds=WORLDS),
        *decay_checks(),
    ],
}
