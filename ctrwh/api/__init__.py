"""The Python API. Each module holds the `Warehouse` methods of one topic, and imports their code on first use."""
