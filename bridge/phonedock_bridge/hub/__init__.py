"""The one process that holds the tokens and talks to phones."""
