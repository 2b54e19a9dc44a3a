"""An author's commands: their definitions, and their textual expansion."""
