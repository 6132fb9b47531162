"""Plots in two themes, and the live figures."""
