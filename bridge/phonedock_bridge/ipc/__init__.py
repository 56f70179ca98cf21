"""The hub's socket. Relays of older versions keep running after an upgrade, so this protocol only grows."""
