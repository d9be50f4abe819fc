"""The life cycle of a build: plan, draft, check, publish and roll back."""
