"""The window's pages. Each is built when it is opened, and deleted when it is left."""
