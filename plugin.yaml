name: recall
version: 0.1.0
description: >-
  Finds the document you mean on your own machine, so that the agent can read it and cite the
  page. Local, bounded, and never reads a credential.
kind: standalone
license: MIT
requires_hermes: ">=0.19.0"
provides_tools:
  - recall_index
  - recall_search
  - recall_list
  - recall_open
  - recall_stats
  - recall_forget
  - recall_note
provides_hooks:
  - pre_llm_call
  - post_llm_call
  - on_session_start
  - pre_gateway_dispatch
  - on_session_end
  - on_session_finalize
  - subagent_start
config_schema:
  roots:
    type: list
    default: []
    description: Folders for an index run that names none
  excludes:
    type: list
    default: []
    description: Extra globs or substrings, never indexed or opened
  ambient:
    type: bool
    default: true
    description: Allow the hint
  max_hints:
    type: int
    default: 3
    description: Files per hint
  max_file_mb:
    type: float
    default: 100
    description: Larger files are findable by name only
  chunk_chars:
    type: int
    default: 1200
    description: Size of a passage
  max_files:
    type: int
    default: 20000
    description: Files read by one run
  budget_s:
    type: float
    default: 90
    description: Seconds for one run
  refresh_on_start:
    type: bool
    default: true
    description: Refresh the remembered folders in the background
  refresh_budget_s:
    type: float
    default: 25
    description: Seconds for one refresh
  refresh_max_files:
    type: int
    default: 5000
    description: Files read by one refresh
  shared_chats:
    type: bool
    default: false
    description: Allow recall in chats that other people read
  quiet_paths:
    type: list
    default: []
    description: Searchable on request, never offered unasked
  ocr:
    type: bool
    default: true
    description: Read scans and pictures of text when an engine is there
  semantic_model:
    type: str
    default: ""
    description: "Model for search by meaning: a hub name or a folder"
  worker_python:
    type: str
    default: ""
    description: Interpreter for the processes that read files
  notes_path:
    type: str
    default: ""
    description: A Markdown folder or Obsidian vault
  memory_folder:
    type: str
    default: memory
    description: The agent's folder in the vault
  untrusted_folders:
    type: list
    default: ["raw", "_*"]
    description: Folders of the vault that are labelled, and never offered unasked
  hide_untrusted:
    type: bool
    default: false
    description: Keep the untrusted folders from the tools too
  memory:
    type: bool
    default: false
    description: >-
      Keep conversations, and consolidate them into the notes. Until you set it, it is on whenever
      recall is the memory provider, even if shown as off here
  transcripts_path:
    type: str
    default: ""
    description: A folder for the transcripts, in place of the data folder
  auto_dream:
    type: bool
    default: true
    description: With memory on, consolidate in the background
  dream_turns:
    type: int
    default: 20
    description: Waiting turns of one chat that start a dream
  day_end_hour:
    type: int
    default: 2
    description: The local hour at which a day of conversations ends
  skip_messages:
    type: list
    default: []
    description: Messages that are neither recorded nor given a hint
  notes_hint_chars:
    type: int
    default: 1400
    description: Characters that the hint may add from the notes
  memory_hint_chars:
    type: int
    default: 3000
    description: Characters that the hint may add from memory
  model_hint:
    type: bool
    default: false
    description: Let Hermes's model choose pages for the hint, at the cost of a call or more each turn
  model_hint_s:
    type: float
    default: 8
    description: Seconds that a turn waits for that choice
  opening_chars:
    type: int
    default: 9000
    description: Characters that a chat may start with
  memory_days:
    type: int
    default: 0
    description: Days for which conversations are kept; 0 keeps them all
  project:
    type: str
    default: ""
    description: A project's name, with which this profile tags what it keeps, and which it prefers
  archivist_jobs:
    type: list
    default: []
    description: Ids of the cron jobs that may read your finished days, and draft edits
  owners:
    type: list
    default: []
    description: Your own chat accounts, as platform:id
  readers:
    type: list
    default: []
    description: Chat accounts that may search and open, as platform:id
  server_url:
    type: str
    default: ""
    description: Use another machine's `recall serve --http` instead
