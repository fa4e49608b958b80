"""One function for each thing that a user does. Reads are in `annotate.selectors`."""
