"""The Run button, which runs a block in the reader's browser."""
