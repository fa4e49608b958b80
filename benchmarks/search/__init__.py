"""Lists, search and the dashboard on a large project."""
