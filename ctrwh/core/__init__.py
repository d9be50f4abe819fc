"""Utilities with no knowledge of the warehouse: errors, settings, SQL quoting, hashing, files and formatting."""
