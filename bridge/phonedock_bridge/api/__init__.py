"""What the tray and the CLI know of the hub: views to draw, intents to send, and a client for both."""
