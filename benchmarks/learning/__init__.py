"""What active learning saves."""
