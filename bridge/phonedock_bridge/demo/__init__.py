"""Pretend phones, and `phonedock demo`, which shows Phonedock on them."""
