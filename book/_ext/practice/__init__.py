"""Questions, exercises, labs, and the reader's progress."""
