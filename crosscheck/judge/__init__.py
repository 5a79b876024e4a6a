"""From claims in scope to verdicts."""

from crosscheck.judge.document import judge_document

__all__ = ["judge_document"]
