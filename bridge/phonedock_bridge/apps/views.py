"""What is known of each AI app, as immutable data with no secret in it.

A `phone_id` of None stands for `--serverkit`, the entry whose agent finds the phone itself.
"""

from enum import StrEnum

from msgspec import Struct

from phonedock_bridge.api.views import Advice, KindName


class EntryState(StrEnum):
    NOT_INSTALLED = "not-installed"
    NOT_ADDED = "not-added"
    ADDED = "added"
    NEEDS_REPAIR = "needs-repair"


class EntryView(Struct, frozen=True):
    """An entry of ours that is in the file, or was until it vanished."""

    name: str
    phone_id: str | None
    # Why it needs repair. Codes: vanished, program_moved, phone_forgotten, bom.
    advice: Advice | None = None


class OldEntry(Struct, frozen=True, kw_only=True):
    """An entry for one of the Node programs, or a phone's own snippet, that can be taken over."""

    client: str
    name: str
    kind: KindName
    has_token: bool
    path: str
    keys: tuple[str, ...]  # where it is in the file
    certain: bool = True


class AppView(Struct, frozen=True, kw_only=True):
    id: str
    name: str
    path: str
    path_is_chosen: bool = False  # by the person, in place of the usual file
    installed: bool = False
    entries: tuple[EntryView, ...] = ()
    old_entries: tuple[OldEntry, ...] = ()
    # Any local server may look like these, so one is taken over only if it answers as AutoJs6.
    lookalikes: tuple[OldEntry, ...] = ()
    advice: Advice | None = None  # why the file cannot be read

    def entry(self, phone_id: str | None) -> EntryView | None:
        return next((entry for entry in self.entries if entry.phone_id == phone_id), None)

    def state_for(self, phone_id: str | None) -> EntryState:
        entry = self.entry(phone_id)
        return self._state((entry,) if entry else ())

    @property
    def state(self) -> EntryState:
        """Over all phones."""
        return self._state(self.entries)

    def _state(self, entries: tuple[EntryView, ...]) -> EntryState:
        if self.advice or any(entry.advice for entry in entries):
            return EntryState.NEEDS_REPAIR
        if entries:
            return EntryState.ADDED
        return EntryState.NOT_ADDED if self.installed else EntryState.NOT_INSTALLED


class EntryEdit(Struct, frozen=True):
    """One entry before and after, in the client's own syntax with tokens blanked; empty if absent."""

    name: str
    path: str
    before: str
    after: str


class Change(Struct, frozen=True, kw_only=True):
    """What was done, or in a dry run would be. No edits means that it was so already."""

    client: str
    edits: tuple[EntryEdit, ...] = ()
    phone_id: str | None = None
    notes: tuple[Advice, ...] = ()  # worth telling, but nothing failed
    next_step: Advice | None = None  # such as "quit and reopen Claude Desktop"
    failure: Advice | None = None  # only where several apps are changed, and one must not stop the rest
