"""The process that runs Great Expectations. No other part of ctrwh imports it.

Importing it takes as long as a small build, so a process of its own does that while the build runs. The parent holds
the warehouse's write lock, and so executes the SQL that the worker generates.
"""
