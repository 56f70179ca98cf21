"""Adding a phone, step by step: find it, get its token, choose the apps. Replacing a token is step two."""
