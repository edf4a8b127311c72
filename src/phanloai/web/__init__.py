"""The reading room: server-rendered pages and an HTTP API over the archive. docs/serve.md describes them."""
