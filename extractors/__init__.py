"""What does this file say, and where? Bytes and a name in, located sections out.

Importing this package loads no parser: `formats` imports each one when it is first needed.
"""
