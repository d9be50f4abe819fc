"""Unattended runs.

`runner` takes what is new in inbox/ through `ingestion`, a build and `reporting` to the `outbox`, which calls
`delivery`. `schedulers` prints the entries that start it.
"""
