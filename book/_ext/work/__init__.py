"""The reader's saved work. It is kept by _static/work/store.js."""
