"""Desktop notifications. Each only points to the window, which has everything that it offers."""
