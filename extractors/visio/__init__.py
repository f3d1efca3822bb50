"""Reads Visio drawings. The format is in Microsoft's [MS-VSDX]."""
