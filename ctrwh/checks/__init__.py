"""Great Expectations suites, run in place on the warehouse. Only the process in `worker` imports the library."""
