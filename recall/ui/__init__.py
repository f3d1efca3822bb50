"""Answers the page in the browser, for `recall ui` and for Hermes's dashboard."""
