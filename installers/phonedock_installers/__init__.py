"""The table of AI apps, and an editor that changes only our entry in their config files."""
