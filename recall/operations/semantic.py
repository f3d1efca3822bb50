"""Turns search by meaning on and off, and reports how many passages have vectors."""

from ..errors import ModelError, RecallError
from ..indexing.run import run
from ..profile import Profile
from ..results import Semantic
from ..store.atomic_files import make_private
from ..store.choices import editing_choices, load_choices
from ..store.index import open_for_write
from ..support.deadline import Deadline
from ..workers.interpreter import are_importable, how_to_install, interpreter_for
from . import install
from .install import NOTHING_IS_SENT, Say, quietly
from .visible_index import visible


def download_notice(profile: Profile) -> str:
    """What to say before turning it on. Empty if there is nothing to download."""
    return _notice(profile, install.is_needed(profile, "semantic"))


def _notice(profile: Profile, needs_packages: bool) -> str:
    from ..semantic.model_files import DEFAULT_MODEL
    from ..semantic.vectors import configured_model

    sentences = [install.notice("semantic")] if needs_packages else []
    model = configured_model(profile)
    if model.is_from_hub and not model.is_available():
        size = " (24 MB)" if model.name == DEFAULT_MODEL else ""
        sentences.append(f"This downloads the model {model.name}{size} from the Hugging Face hub.")
    return " ".join([*sentences, NOTHING_IS_SENT]) if sentences else ""


def turn_on(profile: Profile, say: Say = quietly) -> Semantic:
    """Fetch what is missing, and make vectors for one run's budget. Later runs make the rest."""
    from ..semantic.vectors import prepare_model

    needs_packages = install.is_needed(profile, "semantic")
    if notice := _notice(profile, needs_packages):
        say(notice)
    make_private(profile.data)
    if needs_packages:
        install.install(profile, "semantic", say)
    say("Preparing the model.")
    prepare_model(profile)
    with editing_choices(profile.data) as choices:
        choices.semantic = True
    if choices.roots:
        say("Making vectors.")
        settings = profile.settings
        run(profile, choices.roots, Deadline(settings.budget_s), settings.max_files)
    return status(profile)


def turn_off(profile: Profile) -> Semantic:
    """Delete the vectors. The model is kept, so that it is never downloaded twice."""
    with editing_choices(profile.data) as choices:
        choices.semantic = False
    with open_for_write(profile.data, create=False) as index, index.transaction():
        index.vectors.clear()
    return status(profile)


def status(profile: Profile) -> Semantic:
    if not load_choices(profile.data).semantic:
        return Semantic(enabled=False)
    from ..semantic.vectors import configured_model, is_current

    try:
        model = configured_model(profile)
    except RecallError as error:
        return Semantic(enabled=True, problem=str(error))
    with visible(profile) as index:
        passages = index.documents.totals().passages
        waiting = index.vectors.count_waiting() if is_current(index, model) else passages
    done = max(passages - waiting, 0)
    result = Semantic(enabled=True, model=model.name, done=done, waiting=waiting)
    if _lacks_packages(profile):
        result["problem"] = how_to_install(profile, "semantic")
    elif not model.is_available():
        result["problem"] = "The model is missing. Run `recall semantic on`."
    return result


def check(profile: Profile) -> str:
    """Run the model. Empty if it works or meaning is off, and otherwise what to do."""
    current = status(profile)
    if not current["enabled"] or "problem" in current:
        return current.get("problem", "")
    from ..semantic.vectors import try_model

    if why := install.fault(profile, "semantic"):
        return f"Search by meaning does not work ({why}). {how_to_install(profile, 'semantic')}"
    try:
        try_model(profile)
    except ModelError as error:
        return str(error)
    return ""


def _lacks_packages(profile: Profile) -> bool:
    """A quick test, which starts no worker. So it knows nothing of a `worker_python`."""
    from ..support.requirements import requirements

    modules = [each.name for each in requirements("semantic")]
    return not (any(interpreter_for(profile, "semantic")) or are_importable(modules))
