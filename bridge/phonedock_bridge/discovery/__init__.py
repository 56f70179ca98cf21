"""Finds phones on USB and on the local network, with nothing that a phone's owner would notice."""
