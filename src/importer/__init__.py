"""Reads the formats that need large libraries, in a process of its own. docs/architecture.md has the protocol."""
