"""The book in other forms: notebooks, paper, the PDF and saved figures."""
