"""The jobs that train models and use them."""
