"""A saved attachment, from the tool's call to the upload by Hermes 0.19's gateway."""

import pytest
from container_files import message
from helpers import write
from hermes_recall.recall import Library, Settings
from real_gateway import Gateway, ObedientModel, calling, result_in
from real_hermes import RealHermes

pytestmark = pytest.mark.hermes

FILES = {"../Fence quote (2), final.csv": b"fence,900", "Réunion d'été.xyz": b"\0\1"}


class SendingModel(ObedientModel):
    """Replies with the path that the tool saved, after `prefix`."""

    prefix = ""

    def answer(self, request):
        last = request["messages"][-1]
        if last["role"] == "tool" and (saved := result_in(last["content"]).get("saved")):
            return {"role": "assistant", "content": f"Here it is.\n{self.prefix}{saved}"}, "stop"
        return super().answer(request)


@pytest.fixture(scope="module")
def gateway(tmp_path_factory, repository):
    user = tmp_path_factory.mktemp("owner").resolve()
    with SendingModel() as model:
        hermes = RealHermes(user / ".hermes", user, model)
        hermes.install(repository)
        write(user / "papers/a.eml", bytes(message("See attached.", files=FILES)))
        Library(hermes.home, Settings(ocr=False)).index(user / "papers")
        gateway = Gateway(hermes)
        yield gateway
        gateway.close()
        model.shutdown()


def ask_for(gateway, name, prefix, user="1", strict="0"):
    variables = {"HERMES_MEDIA_DELIVERY_STRICT": strict}
    gateway.configure(variables, owners=["telegram:1"], readers=["telegram:2"])
    gateway.hermes.model.prefix = prefix
    path = str(gateway.hermes.user / "papers/a.eml")
    return gateway.say(
        calling("recall_open", path=path, where=f"attachment {name}", save=True), user
    )


@pytest.mark.parametrize(
    ("index", "prefix", "strict"), [(0, "", "0"), (0, "MEDIA:", "1"), (1, "MEDIA:", "0")]
)
def test_the_gateway_uploads_the_saved_copy(gateway, index, prefix, strict):
    name, content = list(FILES.items())[index]
    [upload] = ask_for(gateway, name, prefix, strict=strict).uploads
    copies = gateway.hermes.home.glob("plugin-data/recall/recall-saved/*/*")
    assert [each.read_bytes() for each in copies if repr(str(each)) in upload] == [content]


def test_a_reader_is_sent_nothing(gateway):
    text, uploads = ask_for(gateway, next(iter(FILES)), "MEDIA:", user="2")
    assert uploads == [] and "for the owner" in result_in(text)["error"]
