"""Which document is meant, and how sure are we?"""
