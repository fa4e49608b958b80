"""How many actions a gold document takes in the editor."""
