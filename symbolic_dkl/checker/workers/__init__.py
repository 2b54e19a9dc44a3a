"""Worker processes that a clock can kill."""
