"""The term hierarchy. The SQL is in sql/hierarchy/steps, in one directory for each module here."""
