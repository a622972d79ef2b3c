"""Web pages, each one file that needs no network and no server."""
