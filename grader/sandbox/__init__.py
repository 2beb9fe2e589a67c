"""Runs student code in a limited, confined process. `host.Sandbox` is the way in.

`judge/` runs in the process that grades, and trusts nothing that a child sends. `child/` runs
where student code does. The modules beside this one are shared by both sides.
"""
