"""The project directory on disk: its paths and lock, the store under data/, and the records under builds/."""
