"""Text in, a pretrained encoder's states out."""
