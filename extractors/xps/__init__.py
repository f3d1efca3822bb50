"""Reads XPS and OpenXPS documents. The format is ECMA-388."""
