"""What every page has: the theme, its styles and its scripts."""
