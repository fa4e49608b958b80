"""The layers that turn an encoder's states into spans and links."""
