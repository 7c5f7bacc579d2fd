"""`showthat lsp`, driven by a real client."""

import asyncio
import sys
from pathlib import Path

import pytest
import pytest_lsp
from lsprotocol import types

from showthat.engine.documents import Surroundings
from showthat.interfaces.editor.snapshots import Snapshot, Superseded

pytestmark = pytest.mark.asyncio(loop_scope="module")

LET = "% showthat: let a, b \\in \\mathbb{R}\n"
TRUE, FALSE = r"\[ (a + b)^2 = a^2 + 2ab + b^2 \]", r"\[ (a + b)^2 = a^2 + 3ab + b^2 \]"
WHOLE = types.Range(types.Position(0, 0), types.Position(99, 0))


@pytest_lsp.fixture(
    scope="module",
    config=pytest_lsp.ClientServerConfig([sys.executable, str(Path(__file__).parents[2] / "cli.py"), "lsp"]),
)
async def client(lsp_client: pytest_lsp.LanguageClient):
    capabilities = pytest_lsp.client_capabilities("visual-studio-code")
    await lsp_client.initialize_session(types.InitializeParams(capabilities))
    yield
    await lsp_client.shutdown_session()


class Buffer:
    def __init__(self, client, uri, text, language="latex"):
        self.client, self.uri, self.version = client, uri if isinstance(uri, str) else uri.as_uri(), 0
        self.name = types.TextDocumentIdentifier(self.uri)
        client.text_document_did_open(
            types.DidOpenTextDocumentParams(types.TextDocumentItem(self.uri, language, 0, text))
        )

    def type(self, text):
        self.version += 1
        change = types.TextDocumentContentChangeWholeDocument(text)
        name = types.VersionedTextDocumentIdentifier(self.version, self.uri)
        self.client.text_document_did_change(types.DidChangeTextDocumentParams(name, [change]))

    async def ticks(self):
        return await asyncio.wait_for(
            self.client.text_document_inlay_hint_async(types.InlayHintParams(self.name, WHOLE)), 60
        )

    async def diagnostics(self):
        await self.ticks()  # which is answered after them
        return list(self.client.diagnostics[self.uri])

    async def actions(self, span):
        params = types.CodeActionParams(self.name, span, types.CodeActionContext([]))
        return await self.client.text_document_code_action_async(params)


def utf16(text, span):
    """The text before a range of one line, within it and after it."""
    lines = text.replace("\r\n", "\n").split("\n")
    units = lines[span.start.line].encode("utf-16-le")
    start, end = 2 * span.start.character, 2 * span.end.character
    return [part.decode("utf-16-le") for part in (units[:start], units[start:end], units[end:])]


async def test_a_slip_is_underlined_explained_and_mended_in_utf16(client, tmp_path):
    text = f"{LET}\f\u2028\r\n😀𝔼 é {FALSE}\r\n\\[ a + = b \\]"
    buffer = Buffer(client, tmp_path / "un saved.tex", text)
    [flag] = await buffer.diagnostics()
    assert (flag.severity, flag.range.start.line) == (types.DiagnosticSeverity.Error, 2)
    assert utf16(text, flag.range)[1] in ("3ab", "3") and "counterexample: a = 1, b = 1" in flag.message
    hover = await client.text_document_hover_async(types.HoverParams(buffer.name, flag.range.start))
    assert hover.contents.value.startswith("refuted") and "read as: (a + b)² = a² + 3" in hover.contents.value
    repair, mark = await buffer.actions(flag.range)
    [edit] = repair.edit.changes[buffer.uri]
    before, _, after = utf16(text, edit.range)
    assert before + edit.new_text + after == f"😀𝔼 é {TRUE}"
    assert mark.edit.changes[buffer.uri][0].new_text == "% showthat: given 1\r\n"
    buffer.type(LET + TRUE)
    assert await buffer.diagnostics() == []
    assert [(tick.label, tick.position) for tick in await buffer.ticks()] == [("✓", types.Position(1, len(TRUE) - 3))]


async def test_a_chapter_gets_the_macros_of_its_main_file_as_they_are_typed(client, tmp_path):
    book = r"\documentclass{book}\newcommand{\twice}{2a}\begin{document}\input{one}\end{document}"
    (tmp_path / "book.tex").write_text(book)
    (tmp_path / "one.tex").write_text("")
    chapter = Buffer(client, tmp_path / "one.tex", LET + r"\[ a + a = \twice \]")
    assert len(await chapter.ticks()) == 1
    main = Buffer(client, tmp_path / "book.tex", book)
    main.type(book.replace("2a", "3a"))
    assert [flag.code for flag in await chapter.diagnostics()] == ["refuted"]
    assert await main.diagnostics() == []


async def test_a_faulty_directive_is_shown_in_a_file_that_has_no_name(client):
    [fault] = await Buffer(
        client, "untitled:Untitled-1", "Words.\n\n<!-- showthat: let a -->", "markdown"
    ).diagnostics()
    assert fault.range.start.line == 2 and "let needs a set" in fault.message


async def test_no_input_ends_the_server_and_the_last_edit_wins(client, tmp_path):
    buffer = Buffer(client, tmp_path / "a.tex", "")
    for text in ("\0\ud800", "\\[" + "{" * 5000, r"\def\a{\a\a}\[ \a = 1 \]", "\\input{a}", "% showthat:"):
        buffer.type(text)
        assert not await buffer.ticks() and not await buffer.actions(WHOLE)
    never_opened = types.TextDocumentIdentifier((tmp_path / "b.tex").as_uri())
    assert await client.text_document_hover_async(types.HoverParams(never_opened, types.Position(9, 9))) is None
    for end in range(len(FALSE) + 1):
        buffer.type(LET + FALSE[:end])
    assert [flag.code for flag in await buffer.diagnostics()] == ["refuted"]


async def test_work_that_is_called_off_stops_at_the_next_step(monkeypatch):
    snapshot, looks = Snapshot("a.tex", LET + TRUE * 50, 1, Surroundings()), []
    monkeypatch.setattr(snapshot.is_stale, "is_set", lambda: looks.append(1) or len(looks) > 3)
    with pytest.raises(Superseded):
        snapshot.check()
    assert len(looks) == 4
