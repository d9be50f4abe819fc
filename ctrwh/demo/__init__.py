"""A synthetic marketplace with a known ground truth, for trying the product, for tests and for benchmarks."""
