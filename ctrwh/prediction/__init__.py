"""Commands that read the published predictions."""
