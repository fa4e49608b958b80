"""The server's cost for each request, and how it stands up to a team."""
