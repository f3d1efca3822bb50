"""The archivist: a cron job that reads a finished day, and proposes edits to the owner's pages.

`job` answers its tool calls, and `proposals` checks each edit. `drafts` keeps the edits and the log
in the vault, and `review` lets the person accept or reject them. Only `review` changes their pages.
"""
