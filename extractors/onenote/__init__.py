"""Reads OneNote sections. The format is in Microsoft's [MS-ONE] and [MS-ONESTORE]."""
