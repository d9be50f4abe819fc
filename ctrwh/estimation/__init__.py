"""Method 11, the pooled estimator. The model is in sql/pooled; this package runs its steps and fits it."""
