"""Import and export, beside Label Studio."""
