"""`download_file` and `upload_file`: streams between a local file and the phone's file route."""

import asyncio
from collections.abc import AsyncIterator, Coroutine
from pathlib import Path
from time import monotonic
from typing import Any
from urllib.parse import quote

from phonedock_bridge.api.views import Advice, Choice
from phonedock_bridge.hub.attendant import Attendant
from phonedock_bridge.hub.permit import Permit
from phonedock_bridge.hub.wording import is_invisible, plain_name
from phonedock_bridge.kinds.serverkit import sibling
from phonedock_bridge.kinds.serverkit.consent import names_of, phone_id_of
from phonedock_bridge.kinds.serverkit.files import Destination, Drafts, Source
from phonedock_bridge.kinds.serverkit.line import Line, progress_of
from phonedock_bridge.kinds.serverkit.local_paths import PathRules, is_too_wide, not_allowed
from phonedock_bridge.link.exchange import Exchange, OpenExchanges
from phonedock_bridge.problem import Problem
from phonedock_bridge.tasks import Tasks, first_of
from phonedock_bridge.wire import jsontext
from phonedock_bridge.wire.endpoint import Check, Gateway
from phonedock_bridge.wire.faults import Interrupted, Unsent
from phonedock_bridge.wire.http import Response
from phonedock_bridge.wire.message import Message

_LONGEST_PATH = 4096
_PROGRESS_SECONDS = 0.5


class Transfer:
    """Made from a call; then `approve`, and `run` while the server is sure to be the right one."""

    def __init__(self, user: Attendant, request: Message) -> None:
        self._user = user
        self._request = request
        self._is_upload = request.param("name") == "upload_file"
        self._remote = _path_argument(request, "remote_path")
        self._given = _path_argument(request, "local_path")
        self._local = Path()
        self._done = 0
        self._reported_at = float("-inf")
        self._watch: tuple[OpenExchanges | Exchange, ...] = ()

    async def approve(self, permit: Permit) -> None:
        hub = self._user.hub
        rules = PathRules(self._user.app.working_folder, hub.folder, hub.store.stored.allowed_paths)
        path = self._local = await asyncio.to_thread(rules.resolve, self._given)
        if await asyncio.to_thread(rules.allows, path):
            return
        lasting = {Choice.ALWAYS_FILE: path}
        if await asyncio.to_thread(path.is_dir):
            lasting = {}
        elif not await asyncio.to_thread(is_too_wide, path.parent):
            lasting[Choice.ALWAYS_FOLDER] = path.parent
        answer = await hub.questions.ask(
            "path",
            self._question(),
            phone_id=phone_id_of(self._user),
            seconds=permit.seconds_left,
            detail=str(path),
            choices=(Choice.ALLOW, *lasting, Choice.DENY),
        )
        if answer is None or answer.choice is Choice.DENY:
            raise not_allowed(path)
        if answer.choice in lasting:
            allowed = (*hub.store.stored.allowed_paths, str(lasting[answer.choice]))
            hub.store.change(allowed_paths=tuple(dict.fromkeys(allowed)))
            hub.board.changed()

    def _question(self) -> Advice:
        names = names_of(self._user)
        if self._is_upload:
            return Advice(
                "{app} wants to send a file from this computer to a server, through {phone}.",
                "Allow it only if you asked for this.",
                names,
            )
        return Advice(
            "{app} wants to write a file from a server to this computer, through {phone}.",
            "Allow it only if you asked for this.",
            names,
        )

    async def run(self, gateway: Gateway, line: Line, check: Check) -> Message:
        """The file route carries no session, so a ping first shows that the phone still has ours."""
        target = f"{sibling(gateway, 'file')}?path={quote(self._remote, safe='')}"
        if self._is_upload:
            source = Source(self._local)
            async with source.opened():
                await line.ask(Message.request("ping"))
                await self._upload(gateway, target, source, check)
            return self._request.tool_result(f"Uploaded {self._done} bytes to {self._remote}.")
        overwrite = self._request.param("arguments", "overwrite") is True
        with self._user.hub.part(Drafts).reserved(self._local) as draft:
            destination = Destination(self._local, draft, overwrite=overwrite)
            async with destination.opened():
                await line.ask(Message.request("ping"))
                await self._download(gateway, target, destination, check)
        return self._request.tool_result(f"Downloaded {self._done} bytes to {self._local}.")

    async def _download(self, gateway: Gateway, target: str, destination: Destination, check: Check) -> None:
        async def receive() -> None:
            headers = [(b"Accept-Encoding", b"identity")]
            with await gateway.send(b"GET", headers, target=target, check=check) as response:
                if response.status >= 300:
                    raise Unsent(
                        "The phone did not send {path}: {reason}.",
                        "Check the path, and that a server is connected.",
                        path=self._remote,
                        reason=await _reason(response),
                    )
                length = response.header(b"content-length")
                while chunk := await response.next_chunk():
                    await destination.write(chunk)
                    self._advance(len(chunk), int(length) if length else None)

        try:
            await self._watched(gateway, receive())
        except Interrupted:
            raise Interrupted(
                "The download was cut off after {count} bytes, and nothing was saved.",
                "Wake the phone and try again.",
                count=self._done,
            ) from None
        await destination.finish()

    async def _upload(self, gateway: Gateway, target: str, source: Source, check: Check) -> None:
        async def blocks() -> AsyncIterator[bytes]:
            async for block in source.blocks():
                yield block
                self._advance(len(block), source.size)

        async def send() -> None:
            length = [(b"Content-Length", b"%d" % source.size)]
            with await gateway.send(b"POST", length, blocks(), target=target, check=check) as response:
                if response.status >= 300:
                    raise self._cut_upload(await _reason(response))
                written = jsontext.value(await response.read(), "bytes")
            if isinstance(written, int) and written != source.size:
                raise self._cut_upload(f"{written} ≠ {source.size}")

        try:
            await self._watched(gateway, send())
        except Problem as problem:
            if problem.code == "cut_upload" or (isinstance(problem, Unsent) and not self._done):
                raise
            raise self._cut_upload(problem.cause.format_map(problem.values).rstrip(".")) from None

    def _cut_upload(self, reason: str) -> Interrupted:
        return Interrupted(
            "The upload failed ({reason}), and the remote file {path} may be incomplete.",
            "Check it on the server, and upload it again.",
            code="cut_upload",
            reason=reason,
            path=self._remote,
        )

    def _advance(self, count: int, total: int | None) -> None:
        now = monotonic()
        self._done += count
        for listener in self._watch:
            listener.heard_at = now
        if self._done == total or now - self._reported_at > _PROGRESS_SECONDS:
            self._reported_at = now
            whole = {} if total is None else {"total": total}
            if notice := progress_of(self._request, progress=self._done, **whole):
                self._user.client.write(notice)

    async def _watched(self, gateway: Gateway, stream: Coroutine[Any, Any, None]) -> None:
        """Ends the stream if the phone dies or stays silent, by the rules of any other request."""
        exchange = Exchange(self._request, (), self._user.client)
        watch = OpenExchanges(gateway, tasks := Tasks(), self._user.app.silence_seconds)
        self._watch = watch, exchange
        watch.add(exchange)

        async def verdict() -> None:
            await exchange.outcome

        try:
            await first_of(stream, verdict())
        finally:
            tasks.cancel()


async def _reason(refusal: Response) -> str:
    text = plain_name((await refusal.read(1024)).decode(errors="replace")).rstrip(".")
    return text or f"HTTP {refusal.status}"


def _path_argument(request: Message, name: str) -> str:
    path = request.param("arguments", name)
    if (
        isinstance(path, str)
        and path.strip()
        and len(path) <= _LONGEST_PATH
        and not any(map(is_invisible, path))
    ):
        return path
    raise Unsent(
        "{name} is missing, too long, or has control characters.", "Give a file's path as text.", name=name
    )
