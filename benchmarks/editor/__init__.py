"""How fast the editor opens a document, paints an edit, and goes on to the next."""
