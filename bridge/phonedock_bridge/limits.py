"""The bounds that more than one process must agree on."""

MESSAGE_BYTES = 64 << 20
MESSAGE_SIZE = "64 MiB"
SILENCE_SECONDS = 30 * 60.0
HOLD_SECONDS = 50.0  # below the 60 s after which most AI apps give up on a call
DRAIN_SECONDS = 9.0  # for open requests, once the client or the hub is leaving
GOODBYE_SECONDS = 0.8  # then for ending the session, which makes under 10 s in all
