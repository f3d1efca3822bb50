"""The kinds of fact that the index stores for a page. A fact has a kind, a key and a value."""

FIELD = "field"  # a front matter key and one of its values, from text/front_matter.py
ALIAS = "alias"  # the normalised alias, and the alias as typed
LINK = "link"  # the target's name, and JSON of the `Link`
HEADING = "heading"  # its `heading_key`, or ^ and the id of a block; no value
GLIMPSE = "glimpse"  # no key
PROBLEM = "problem"  # no key; what is wrong with the front matter
NOTE = "note"  # no key; JSON of the `Note`
