"""The page's texts. The window sends their translations with `Handoff.wording`."""

from enum import StrEnum


class Text(StrEnum):
    TITLE = "Connect this phone"
    COPY = "In the app that runs the MCP server, copy the token."
    WHERE = "In AutoJs6: hold MCP Server in the side menu, then tap Access token."
    PASTE_HERE = "Come back here, paste it and tap Send."
    LABEL = "Token"
    HINT = "Touch and hold here, then tap Paste"
    PASTE = "Paste"
    SEND = "Send"
    PRIVACY = "It goes straight to your computer. This link works once."
    NO_TOKEN = "There is no token in that text. Copy the token and paste it here."
    ADDRESS_ONLY = "That was the address. Now copy the token and paste it here."
    UNCLEAR = "That text cannot be used. Copy just the token and paste it here."
    SENT = "Sent"
    FINISH = "Finish on your computer. You can close this page."
    ENDING = "The token ends in"
    GONE = "This link no longer works"
    START_AGAIN = "In Phonedock on your computer, choose Send from phone again."
    UNREACHED = "Your computer did not answer. Check that Phonedock still shows the code, and try again."


TEXTS = tuple(text.value for text in Text)
