"""The check of one buffer, as `crosscheck check` would do it once the buffer is saved."""

from __future__ import annotations

from crosscheck.core.faults import own_fault
from crosscheck.core.interpreter import seldom_collecting
from crosscheck.core.source import InputError, Span
from crosscheck.decide.document import checks_of, claims_from, parsed
from crosscheck.editor.analysis import Analysis, Buffer, Failure, Result, span_in_buffer
from crosscheck.editor.symbols import Symbols
from crosscheck.findings.baseline import Baseline
from crosscheck.findings.checking import result_of
from crosscheck.read import Document, read_text
from crosscheck.report.output import is_report
from crosscheck.settings import Settings, find_settings

_LEADING_UP = 4  # chains before an edited formula, from which it may be derived


def analyse(buffer: Buffer) -> Result:
    try:
        with seldom_collecting():
            return _analysis(buffer)
    except InputError as error:
        return Failure(str(error))
    except Exception as error:
        return Failure(f"{buffer.name} {own_fault(error)}")


def _analysis(buffer: Buffer) -> Analysis | None:
    settings = find_settings(buffer.path.parent) if buffer.path else Settings()
    if buffer.path and (settings.excludes(str(buffer.path)) or is_report(buffer.path)):
        return None
    settings.require_data_inside()
    settings.require_inside("baseline")
    document = read_text(buffer.text, buffer.name, buffer.format, path=buffer.path, macros=settings.macros)
    env, chains = parsed(document, settings)
    part, symbols = buffer.edited and _formulas_at(buffer.edited, document), Symbols(env, chains)
    if part:
        before = env.outline.chains_between(env.outline.passage(part.start).start, part.start)[-_LEADING_UP:]
        checks = checks_of(env, chains, settings, {*before, *env.outline.chains_between(part.start, part.end)})
    elif buffer.edited:
        return None
    else:
        checks = checks_of(env, chains, settings, observe=symbols.note)
    file = result_of(document, claims_from(checks, document), settings)
    if settings.baseline:
        file = Baseline.load(settings.baseline).applied_to(file)
    return Analysis(file, settings, tuple(symbols.found), part)


def _formulas_at(edited: Span, document: Document) -> Span | None:
    touched = [each.span for each in document.formulas if edited.touches(span_in_buffer(each.span, document))]
    return touched[0].to(touched[-1]) if touched else None
