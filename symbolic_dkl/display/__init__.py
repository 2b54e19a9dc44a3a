"""Views of results. Nothing here decides anything."""
