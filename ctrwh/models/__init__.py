"""SQL models: reading the files in sql/ and the graph that they form."""
