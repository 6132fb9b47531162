"""The roles and directives of the prose, and the rules that they keep."""
