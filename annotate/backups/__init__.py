"""A whole site in one file, which restores into SQLite or Postgres and into any later EventX."""
