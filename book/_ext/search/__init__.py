"""The site's search. The ranking itself is in _static/search/ranking.js."""
