"""Everything between an AI app and a phone. Empty on purpose: the relay imports it at each launch."""

__version__ = "0.1.0"
