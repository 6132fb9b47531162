"""Running each page's cells while the book is built."""
