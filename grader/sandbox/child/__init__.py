"""The side of the sandbox on which student code runs: loads a program, and makes the calls.

`grade plot`, the audit and a failure's lines to paste also use it, on trusted code, with no child.
"""
