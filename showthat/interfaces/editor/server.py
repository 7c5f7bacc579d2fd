"""The protocol's requests and notifications. One thread does all the checking, newest edit first."""

from __future__ import annotations

import asyncio
import os
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from typing import Any, NamedTuple

from lsprotocol import types
from pygls.lsp.server import LanguageServer
from pygls.workspace import TextDocument

from showthat.engine.documents import Surroundings
from showthat.engine.memory import Memory
from showthat.interfaces.editor.snapshots import Snapshot, Superseded
from showthat.interfaces.editor.views import View
from showthat.writeups.sources import SUFFIXES, Format

MAX_STEPS_FIXED = 3  # for one request, since each fix is tried on the whole file

_LANGUAGES: dict[str, Format] = {"latex": "latex", "tex": "latex", "markdown": "markdown", "quarto": "markdown"}


class _Open(NamedTuple):
    snapshot: Snapshot
    view: asyncio.Task[View | None]


class Server(LanguageServer):
    def __init__(self) -> None:
        # Whole texts are sent, as pygls takes a form feed for a line's end where it applies a partial change.
        super().__init__("showthat", "0.1.0", text_document_sync_kind=types.TextDocumentSyncKind.Full)
        self.shows_every_claim = False
        self.files: dict[str, _Open] = {}
        self.memory = Memory()
        self._worker = ThreadPoolExecutor(1)

    def check(self, uri: str) -> None:
        """Start on the present text, and call off the work on an earlier one."""
        self.drop(uri)
        document = self.workspace.get_text_document(uri)
        unsaved = {os.path.realpath(one.path): one.source for one in self.workspace.text_documents.values()}
        around = Surroundings(_format(document), unsaved=unsaved)
        snapshot = Snapshot(document.path, document.source, document.version, around)
        self.files[uri] = _Open(snapshot, asyncio.create_task(self._publish(uri, snapshot)))

    def check_others(self, uri: str, only_readers: bool) -> None:
        path = self.workspace.get_text_document(uri).path
        for other, (snapshot, view) in list(self.files.items()):
            if other != uri and (not only_readers or not view.done() or snapshot.reads(path)):
                self.check(other)

    def drop(self, uri: str) -> None:
        if uri in self.files:
            self.files.pop(uri).snapshot.is_stale.set()

    async def view(self, uri: str) -> View | None:
        """That of the latest text, once it is checked. A request that is cancelled leaves the check running."""
        while uri in self.files:
            if view := await asyncio.shield(self.files[uri].view):
                return view
        return None

    async def off_thread(self, work: Callable[[], Any]) -> Any:
        """None where it is called off."""

        def guarded() -> Any:
            try:
                return work()
            except Superseded:
                return None

        return await asyncio.get_running_loop().run_in_executor(self._worker, guarded)

    async def _publish(self, uri: str, snapshot: Snapshot) -> View | None:
        await self.off_thread(snapshot.check)
        if snapshot.is_stale.is_set():
            return None
        view = View(snapshot, self.workspace.position_codec)
        found = view.diagnostics(self.shows_every_claim)
        self.text_document_publish_diagnostics(types.PublishDiagnosticsParams(uri, found, snapshot.version))
        if all(one.view.done() or one.snapshot is snapshot for one in self.files.values()):
            self._worker.submit(self._tidy, [one.snapshot for one in self.files.values()])
        return view

    def _tidy(self, snapshots: list[Snapshot]) -> None:
        """After the caches are emptied, they are filled again for the open files, ahead of the next edit."""
        if self.memory.tidy():
            with suppress(Superseded):
                for snapshot in snapshots:
                    snapshot.rehearse()

    def shutdown(self) -> None:
        for uri in list(self.files):
            self.drop(uri)
        super().shutdown()


def _format(document: TextDocument) -> Format | None:
    """A file's ending comes first, so that the editor and the command agree."""
    return None if document.path.lower().endswith(SUFFIXES) else _LANGUAGES.get(document.language_id or "")


server = Server()


@server.feature(types.INITIALIZE)
def _initialize(params: types.InitializeParams) -> None:
    options = params.initialization_options
    server.shows_every_claim = isinstance(options, dict) and options.get("show") == "all"


@server.feature(types.TEXT_DOCUMENT_DID_OPEN)
def _opened(params: types.DidOpenTextDocumentParams) -> None:
    server.memory.accept()
    server.check(params.text_document.uri)


@server.feature(types.TEXT_DOCUMENT_DID_CHANGE)
def _changed(params: types.DidChangeTextDocumentParams) -> None:
    server.check(params.text_document.uri)
    server.check_others(params.text_document.uri, only_readers=True)


@server.feature(types.TEXT_DOCUMENT_DID_SAVE)
def _saved(params: types.DidSaveTextDocumentParams) -> None:
    server.check_others(params.text_document.uri, only_readers=False)


@server.feature(types.TEXT_DOCUMENT_DID_CLOSE)
def _closed(params: types.DidCloseTextDocumentParams) -> None:
    server.drop(params.text_document.uri)
    server.text_document_publish_diagnostics(types.PublishDiagnosticsParams(params.text_document.uri, []))
    server.check_others(params.text_document.uri, only_readers=True)


@server.feature(types.WORKSPACE_DID_CHANGE_WATCHED_FILES)
def _changed_on_disk(params: types.DidChangeWatchedFilesParams) -> None:
    if any(change.uri not in server.files for change in params.changes):
        for uri in list(server.files):
            server.check(uri)


@server.feature(types.TEXT_DOCUMENT_HOVER)
async def _hover(params: types.HoverParams) -> types.Hover | None:
    view = await server.view(params.text_document.uri)
    return view.hover(params.position) if view else None


@server.feature(types.TEXT_DOCUMENT_INLAY_HINT)
async def _ticks(params: types.InlayHintParams) -> list[types.InlayHint]:
    view = await server.view(params.text_document.uri)
    return list(view.ticks(params.range)) if view else []


@server.feature(types.TEXT_DOCUMENT_CODE_ACTION, types.CodeActionOptions([types.CodeActionKind.QuickFix]))
async def _actions(params: types.CodeActionParams) -> list[types.CodeAction]:
    uri = params.text_document.uri
    view = await server.view(uri)
    if view is None or (params.context.only and types.CodeActionKind.QuickFix not in params.context.only):
        return []
    actions = []
    for step in view.steps_to_fix(params.range, server.shows_every_claim)[:MAX_STEPS_FIXED]:
        found = await server.off_thread(partial(view.snapshot.fixes, step))
        actions += [view.action(uri, step, fix) for fix in found or ()]
    return [] if view.snapshot.is_stale.is_set() else actions
