"""Set up and run the demo or the tests, from a fresh clone with nothing but Python.

    python scripts/run.py demo [--ui] [FOLDER QUESTION...]
    python scripts/run.py test [PYTEST ARGUMENTS...]

All that it installs goes under `.venv` in the clone.
"""

import hashlib
import os
import shlex
import shutil
import signal
import subprocess
import sys
import tempfile
import tomllib
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
HERMES = "hermes-agent[mcp]==0.19.0"
DEMO_QUESTIONS = [
    "how much notice do I have to give my landlord?",
    "how much do we still owe on Acme's March invoice?",
]


def environment(name: str, *requirements: str) -> Path:
    """The programs folder of a virtual environment that holds `requirements`."""
    folder = ROOT / ".venv" / name
    programs = folder / ("Scripts" if os.name == "nt" else "bin")
    wanted = hashlib.sha256((ROOT / "pyproject.toml").read_bytes() + repr(requirements).encode())
    stamp = folder / "installed"
    if not (stamp.exists() and stamp.read_text() == wanted.hexdigest()):
        print(f"Setting up {folder.relative_to(ROOT)} ...", flush=True)
        uv = shutil.which("uv")  # many times quicker, for those who have it
        venv.create(folder, with_pip=not uv, symlinks=os.name != "nt")
        install = [programs / "python", "-m", "pip", "install"]
        if uv:
            install = [uv, "pip", "install", "--compile-bytecode", "--python", folder, "pip"]
        subprocess.run([*install, "--quiet", *requirements], check=True, cwd=ROOT)
        stamp.write_text(wanted.hexdigest())
    return programs


def own_environment(extras: str = "") -> Path:
    name = "{}-{}.{}".format("test" if extras else "demo", *sys.version_info)
    return environment(name, "--editable", f".[{extras}]" if extras else ".")


def demo(arguments: list[str]) -> int:
    own = [each for each in arguments if each != "--ui"]
    if len(own) == 1:
        sys.exit("Give a folder and then a question, or neither.")
    programs = own_environment()
    # A home of its own, so that trying recall leaves no index behind, in Hermes's or here.
    with tempfile.TemporaryDirectory(prefix="recall-demo-", dir=ROOT / ".venv") as home:

        def recall(*words: str) -> int:
            print(f"\n$ recall {subprocess.list2cmdline(words)}", flush=True)
            variables = {**os.environ, "HERMES_HOME": home}
            return subprocess.call([programs / "recall", *words], env=variables)

        if own:
            status = recall("index", own[0]) or recall("search", " ".join(own[1:]))
        else:
            status = max(
                recall("index", str(demo_papers(programs))),
                *(recall("search", question, "--limit", "2") for question in DEMO_QUESTIONS),
                recall("open", "1"),
            )
        if "--ui" in arguments:
            signal.signal(signal.SIGINT, lambda *_: None)  # it stops recall, and then we tidy up
            return recall("ui", "--port", "0")
    again = [sys.orig_argv[0], sys.argv[0], "demo", "--ui", *own]
    command = subprocess.list2cmdline(again) if os.name == "nt" else shlex.join(again)
    print(f"\nTo see this in your browser, with the pages themselves, run:\n\n    {command}")
    return status


def demo_papers(programs: Path) -> Path:
    """They stay, so that the links in the results lead somewhere."""
    papers = ROOT / ".venv" / "demo" / "papers"
    shutil.rmtree(papers, ignore_errors=True)
    maker = ROOT / "examples" / "make_demo_corpus.py"
    subprocess.run([programs / "python", maker, papers], check=True)
    return papers


def install_axe() -> None:
    """The browser tests check the page's accessibility with it, and skip without it."""
    folder, npm = ROOT / ".venv" / "axe", shutil.which("npm")
    if npm and not (folder / "node_modules" / "axe-core").exists():
        quietly = ["--silent", "--no-audit", "--no-fund", "--ignore-scripts"]
        subprocess.run([npm, "install", *quietly, "--prefix", folder, "axe-core@4"], check=True)


def test(arguments: list[str]) -> int:
    programs = own_environment("test,ocr,semantic,serve")
    install_axe()
    if sys.version_info < (3, 14):  # that Hermes does not run on 3.14
        # Apart from recall's own environment, where its entry point would hide the cloned plugin.
        project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
        environment("hermes", HERMES, *project["dependencies"])
    workers = min((os.cpu_count() or 2) + 2, 8)  # many tests wait for other processes
    pytest = [programs / "python", "-m", "pytest", f"--numprocesses={workers}"]
    pytest += ["--dist=worksteal", *arguments]
    return subprocess.call(pytest, cwd=ROOT)


if __name__ == "__main__":
    if sys.argv[1:2] not in (["demo"], ["test"]):
        sys.exit(__doc__)
    try:
        sys.exit({"demo": demo, "test": test}[sys.argv[1]](sys.argv[2:]))
    except subprocess.CalledProcessError:
        sys.exit("Setting up failed, for the reason above.")
