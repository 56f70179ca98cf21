"""What the system knows of the ways to a phone: adb's devices, and the neighbours on the network."""
