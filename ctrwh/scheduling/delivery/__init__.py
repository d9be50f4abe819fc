"""Sends a message to a channel: e-mail through smtplib, and every other service through Apprise.

Secrets come from the environment, and appear in no error message and no log record.
"""
