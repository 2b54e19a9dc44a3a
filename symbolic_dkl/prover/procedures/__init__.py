"""Methods for one kind of goal each, where rows cannot do: they search, solve or compute."""
