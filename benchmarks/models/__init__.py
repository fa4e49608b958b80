"""The models' accuracy, speed and memory."""
