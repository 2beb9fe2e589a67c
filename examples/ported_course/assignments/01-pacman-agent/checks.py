from grader.checks import pacman_checks

CHECKS = {"QLearningAgent": pacman_checks()}
