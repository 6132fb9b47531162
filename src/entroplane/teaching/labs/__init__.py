"""The checks of the labs, one module for each. They need only NumPy.

A module holds a right answer to each step, so read it after the lab, not before.
"""
