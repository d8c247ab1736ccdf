"""Code that the tasks of several subjects share. It defines no task.

Each subpackage has one model of a question, and the claims that are built on that model.
"""
