"""`crosscheck server`, through a real client."""

import asyncio
import json
import time

import pytest
import pytest_lsp
from lsprotocol import types as lsp
from notes import COMMAND, OTHER_WRONG, RIGHT, WRONG, run
from pytest_lsp import ClientServerConfig, LanguageClient, client_capabilities

pytestmark = pytest.mark.asyncio(loop_scope="module")
CONFIG = ClientServerConfig([*COMMAND, "server"])
# Characters beyond the BMP, and two at which Python ends a line and the protocol does not.
ODD = "\ufeffA\x0cB\u2028C\r\n😀𝛽é " + WRONG.replace("$$", "$")
SLOW = "".join(WRONG.replace("x", f"x^{{({number})}}").replace("=1", f"={number}") + "\n" for number in range(6000))


@pytest_lsp.fixture(config=CONFIG, scope="module")
async def client(started: LanguageClient):
    await started.initialize_session(lsp.InitializeParams(client_capabilities("visual-studio-code")))
    yield
    await started.shutdown_session()


class Buffer:
    def __init__(self, client, uri, text, language="markdown", encoding="utf-16-le"):
        self.client, self.uri, self.text, self.version, self.encoding = client, uri, text, 1, encoding
        self.id = lsp.TextDocumentIdentifier(uri)
        client.text_document_did_open(lsp.DidOpenTextDocumentParams(lsp.TextDocumentItem(uri, language, 1, text)))

    def type(self, text):
        self.text, self.version = text, self.version + 1
        document = lsp.VersionedTextDocumentIdentifier(version=self.version, uri=self.uri)
        changes = [lsp.TextDocumentContentChangeWholeDocument(text)]
        self.client.text_document_did_change(lsp.DidChangeTextDocumentParams(document, changes))

    def save(self):
        self.client.text_document_did_save(lsp.DidSaveTextDocumentParams(self.id))

    def close(self):
        self.client.text_document_did_close(lsp.DidCloseTextDocumentParams(self.id))

    async def diagnostics(self):
        """The next that are published, which must be of the latest text."""
        async with asyncio.timeout(120):
            while (sent := await self.client.wait_for_notification("textDocument/publishDiagnostics")).uri != self.uri:
                pass
        assert sent.version in (self.version, None)
        return list(sent.diagnostics)

    def offset(self, position):
        lines = self.text.split("\n")
        width = len("a".encode(self.encoding))
        before = lines[position.line].encode(self.encoding)[: width * position.character].decode(self.encoding)
        return sum(len(line) + 1 for line in lines[: position.line]) + len(before)

    def position(self, quote):
        """Of the last such text."""
        *above, before = self.text[: self.text.rindex(quote)].split("\n")
        return lsp.Position(len(above), len(before.encode(self.encoding)) // len("a".encode(self.encoding)))

    def at(self, range):
        return self.text[self.offset(range.start) : self.offset(range.end)]

    async def actions(self, range):
        asked = lsp.CodeActionParams(self.id, range, lsp.CodeActionContext([]))
        return await self.client.text_document_code_action_async(asked)

    async def hover(self, quote):
        found = await self.client.text_document_hover_async(lsp.HoverParams(self.id, self.position(quote)))
        return found and (self.at(found.range), found.contents.value)

    def after(self, action):
        ((edit,),) = [change.edits for change in action.edit.document_changes]
        assert action.edit.document_changes[0].text_document.version == self.version
        return self.text[: self.offset(edit.range.start)] + edit.new_text + self.text[self.offset(edit.range.end) :]


@pytest.fixture
def opened(client, tmp_path):
    return lambda text, name="my notes é.md", **more: Buffer(client, (tmp_path / name).as_uri(), text, **more)


async def test_unsaved_text_is_marked_until_it_is_mended(opened, tmp_path):
    buffer = opened(WRONG)
    (found,) = await buffer.diagnostics()
    assert (buffer.at(found.range), found.severity, found.code) == ("+", lsp.DiagnosticSeverity.Error, "algebra")
    assert "left side: " in found.message
    buffer.type(RIGHT)
    assert await buffer.diagnostics() == []
    buffer.type(OTHER_WRONG)
    assert len(await buffer.diagnostics()) == 1
    buffer.close()
    assert await buffer.diagnostics() == []
    assert not list(tmp_path.iterdir())


async def test_places_fixes_and_comments_hold_after_unusual_characters(opened):
    buffer = opened(ODD)
    (found,) = await buffer.diagnostics()
    assert (buffer.at(found.range), found.range.start.line) == ("+", 1)
    fix, ignore = await buffer.actions(found.range)
    assert buffer.after(fix) == ODD.replace("+ n", "- n")
    assert await buffer.hover(r"\bar{x}") == (r"\bar{x}", "by convention, x̄ is the mean")
    buffer.type(buffer.after(ignore))
    assert buffer.text == ODD.replace("^2$", "^2$<!-- crosscheck: ignore algebra -->")
    assert await buffer.diagnostics() == []


async def test_actions_are_offered_anywhere_on_the_line_and_nowhere_else(opened):
    buffer = opened(f"So {WRONG}\nDone.")
    await buffer.diagnostics()
    on_the_line, below = (lsp.Range(*[buffer.position(quote)] * 2) for quote in ("So", "Done"))
    assert [action.title.split()[0] for action in await buffer.actions(on_the_line)] == ["Suggestion:", "Ignore"]
    assert not await buffer.actions(below)


async def test_a_notebook_is_mended_in_its_json(opened):
    cells = [{"cell_type": "markdown", "source": ["😀 ", r"$$\bar{x} = \frac{1}{n} \sum_{i=1}^n x_i$$", "\n", WRONG]}]
    text = json.dumps({"cells": cells, "metadata": {}, "nbformat": 4}, indent=1)
    buffer = opened(text, "a.ipynb", language="json")
    (found,) = await buffer.diagnostics()
    fix, ignore = await buffer.actions(found.range)
    assert buffer.after(fix) == text.replace("+ n", "- n")
    assert json.loads(buffer.after(ignore))["cells"][0]["source"][-1].startswith(
        "<!-- crosscheck: ignore algebra -->\n"
    )


async def test_hover_gives_the_meaning_in_scope_and_its_line(opened):
    buffer = opened("# One\n\nLet $S = a + b$.\nThen $2S = 2a + 2b$.\n\n# Two\n\nLet $S = ab$.\nThen $3S = 3ab$.")
    await buffer.diagnostics()
    assert await buffer.hover("S = 2a") == ("S", "S is defined as a + b\nline 3: Let $S = a + b$.")
    assert await buffer.hover("S = 3ab") == ("S", "S is defined as ab\nline 8: Let $S = ab$.")
    assert await buffer.hover("Then") is None


async def test_a_slow_check_holds_nothing_up_and_its_result_is_never_sent(opened):
    slow = opened(SLOW, "slow.md")
    other = opened(WRONG)
    (found,) = await other.diagnostics()
    start = time.monotonic()
    assert await slow.hover("x") is None
    assert not await slow.actions(found.range)
    assert time.monotonic() - start < 10
    assert slow.uri not in slow.client.diagnostics
    for text in (WRONG, OTHER_WRONG + WRONG, RIGHT):
        slow.type(text)
    assert await slow.diagnostics() == []


async def test_an_action_is_never_for_an_older_text(opened):
    buffer = opened(WRONG)
    (found,) = await buffer.diagnostics()
    buffer.type(RIGHT)
    assert not await buffer.actions(found.range)


async def test_settings_and_baseline_apply_and_are_read_again_on_saving(opened, tmp_path):
    settings = tmp_path / "crosscheck.toml"
    settings.write_text("baseline = 'known.json'")
    (tmp_path / "a.md").write_text(WRONG)
    run("check", tmp_path, "--update-baseline")
    buffer = opened(f"{WRONG}\n{OTHER_WRONG}", "a.md")
    assert [found.range.start.line for found in await buffer.diagnostics()] == [2]
    settings.write_text("ignor = []")
    buffer.save()
    assert "did you mean `ignore`" in (await buffer.diagnostics())[0].message
    settings.write_text("exclude = ['a.md']")
    buffer.save()
    assert await buffer.diagnostics() == []


async def test_saving_a_file_of_macros_checks_the_documents_that_read_it(opened, tmp_path):
    (macros := tmp_path / "macros.tex").write_text(r"\newcommand{\op}{+}")
    other = opened("", "macros.tex", language="latex")
    await other.diagnostics()
    buffer = opened("\\input{macros}\n" + WRONG.replace("+ n", r"\op n"), "a.tex", language="latex")
    assert len(await buffer.diagnostics()) == 1
    macros.write_text(r"\newcommand{\op}{-}")
    other.save()
    assert await buffer.diagnostics() == []


async def test_a_text_with_no_file_is_checked_and_one_that_is_no_document_is_not(client, opened):
    (found,) = await Buffer(client, "untitled:Untitled-1", f"<!-- crosscheck: ignore -->\n\ud83d {RIGHT}").diagnostics()
    assert (found.severity, "silences nothing" in found.message) == (lsp.DiagnosticSeverity.Warning, True)
    assert await opened(WRONG, "script.py", language="python").diagnostics() == []


async def test_columns_are_bytes_if_the_client_asks_and_no_code_of_the_folder_is_run(tmp_path):
    for name in ("random", "multiprocessing", "threading"):
        (tmp_path / f"{name}.py").write_text("open('ran', 'w')")
    client = CONFIG.client_factory()
    await client.start_io(COMMAND[0], "-P", *COMMAND[1:], "server", cwd=tmp_path)  # -P, as the installed command runs
    capabilities = lsp.ClientCapabilities(general=lsp.GeneralClientCapabilities(position_encodings=["utf-8"]))
    await client.initialize_session(lsp.InitializeParams(capabilities))
    buffer = Buffer(client, (tmp_path / "a.md").as_uri(), ODD, encoding="utf-8")
    (found,) = await buffer.diagnostics()
    await client.shutdown_session()
    await client.stop()
    assert buffer.at(found.range) == "+"
    assert not (tmp_path / "ran").exists()


async def test_in_a_long_text_the_edited_formula_is_marked_before_the_rest_is_checked_again(opened):
    filler = "".join(f"$(a + {number})^2 = a^2 + {2 * number}a + {number**2}$\n\n" for number in range(1500))
    buffer = opened(f"{RIGHT}\n\n{filler}$2 + 2 = 5$\n")
    assert [buffer.at(each.range) for each in await buffer.diagnostics()] == ["5"]
    buffer.type(f"{WRONG}\n\n{filler}$2 + 2 = 5$\n".replace("$$", "$$\n", 1))
    first, whole = await buffer.diagnostics(), await buffer.diagnostics()
    assert sorted(buffer.at(each.range) for each in first) == ["+", "5"]
    assert [each.range for each in whole] == sorted((each.range for each in first), key=lambda each: each.start)
    buffer.close()
    assert await buffer.diagnostics() == []
