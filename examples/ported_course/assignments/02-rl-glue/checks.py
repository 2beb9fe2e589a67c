from grader.checks import rl_glue_checks

CHECKS = {"ExpectedSarsaAgent": rl_glue_checks()}
