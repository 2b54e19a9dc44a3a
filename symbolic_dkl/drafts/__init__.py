"""Checking a LaTeX or Markdown draft: each link of each display, in the context that its comments give."""

from symbolic_dkl.drafts.draft import Draft, DraftStep, check_draft
from symbolic_dkl.drafts.reading import read_draft, read_drafts

__all__ = ["Draft", "DraftStep", "check_draft", "read_draft", "read_drafts"]
