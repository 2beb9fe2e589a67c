"""A grader and exercise framework for model-free reinforcement learning."""
