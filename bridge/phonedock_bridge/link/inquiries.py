"""The phone's requests that the client has yet to answer."""

from collections.abc import Hashable

from phonedock_bridge.wire import jsontext
from phonedock_bridge.wire.message import CANCELLED, Message, id_key, own_id


class Inquiries:
    """A new session counts its ids afresh, so an answer to the old one could pass for consent in the new."""

    def __init__(self) -> None:
        self._open: dict[Hashable, tuple[bytes, bytes]] = {}  # the client's id and the phone's, by the first
        self._stale: set[Hashable] = set()

    def for_client(self, message: Message) -> Message:
        """A request keeps its id unless the client still holds one with that id from an earlier session."""
        if message.id is not None:
            shown = own_id() if message.key in self._stale else message.id
            self._open[id_key(shown)] = shown, message.id
            return message.with_id(shown)
        if message.method == CANCELLED and (target := jsontext.find(message.raw, "params", "requestId")):
            for key, (shown, original) in self._open.items():
                if id_key(original) == id_key(target):
                    del self._open[key]
                    return message if shown == original else message.replacing(("params", "requestId"), shown)
        return message

    def for_phone(self, answer: Message) -> Message | None:
        """None if the session that asked is gone."""
        if answer.key in self._stale:
            self._stale.remove(answer.key)
            return None
        ids = self._open.pop(answer.key, None)
        return answer.with_id(ids[1]) if ids else answer

    def session_ended(self) -> None:
        self._stale.update(self._open)
        self._open.clear()
