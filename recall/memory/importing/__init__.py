"""Takes in conversations that the host stored before recall was recording. run.py has the steps."""
