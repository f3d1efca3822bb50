"""Run strict mypy on the source, which it can only see under its package name."""

import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
SOURCE = ["__init__.py", "recall", "extractors"]

with tempfile.TemporaryDirectory() as folder:
    Path(folder, "hermes_recall").symlink_to(ROOT, target_is_directory=True)
    targets = [f"hermes_recall/{name}" for name in sys.argv[1:] or SOURCE]
    options = [f"--config-file={ROOT / 'pyproject.toml'}", f"--cache-dir={ROOT / '.mypy_cache'}"]
    sys.exit(subprocess.call([sys.executable, "-m", "mypy", *options, *targets], cwd=folder))
