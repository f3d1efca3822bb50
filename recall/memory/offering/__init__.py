"""Chooses what a chat is given unasked: its opening blocks, and memory's part of the hint."""
