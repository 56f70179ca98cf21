"""The "Send from phone" page, which brings a token from a phone's clipboard to the hub."""
