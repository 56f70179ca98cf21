"""JSON-RPC messages and the HTTP that carries them. Nothing here knows of sessions or saved phones."""
