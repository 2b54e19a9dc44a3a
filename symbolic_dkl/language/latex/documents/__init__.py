"""The files of a draft as displays and comments. `document.read` is the way in."""
