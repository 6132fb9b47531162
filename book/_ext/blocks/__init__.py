"""Blocks of code: their folds, and what each needs in order to run alone."""
