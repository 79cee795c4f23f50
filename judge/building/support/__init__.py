"""Scripts that run in the sandbox, beside users' code.

The Python ones run on the user's Python, which may be old or PyPy, and import nothing of the judge.
"""
