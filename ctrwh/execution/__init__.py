"""Running models on an engine: `Session` reads, and `BuildContext` and `Executor` write."""
