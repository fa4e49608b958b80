"""Documents, schemas, tagging schemes, file formats and scoring. Needs neither Django nor torch."""
