"""Records turns in a journal, and writes the transcripts from it."""
