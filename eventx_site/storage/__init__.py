"""The two places where uploads, exports, releases and models can be kept."""
