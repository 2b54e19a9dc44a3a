"""The trusted core: it decides and never searches. It imports neither SymPy nor the checker."""
