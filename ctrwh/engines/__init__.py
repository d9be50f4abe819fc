"""Query engines. Both take SQL in the DuckDB dialect."""
