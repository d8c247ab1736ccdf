"""The Python API, which the commands are built on. See docs/api.md."""
