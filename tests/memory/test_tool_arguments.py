"""What is kept of the arguments of the agent's tool calls."""

import json

import pytest
from helpers import stored_bytes
from hermes_recall.recall.memory.turns.calls import kept_call
from hermes_recall.recall.privacy.masking.commands import mask_command
from scripted_turns import turn_with_calls

SECRET = "zyzzy" + "va"
WITH_A_SECRET = [
    "deploy --password {} --env prod",
    "deploy --password={} --env prod",
    "deploy --db-password 'two {}' --env prod",
    "deploy --api-key {} prod",
    "deploy -token {} prod",
    "deploy -p{}77 prod",
    "mysql -u root -p{} prod",
    "mysqldump -h db -p'{} x' prod",
    "sshpass -p {} ssh prod",
    "docker login -u me -p {} prod",
    "redis-cli -h db -a {} get prod",
    "unzip -P {} prod.zip",
    "curl -u me:{} https://example.org/prod",
    "curl --user 'me:a {}' https://example.org/prod",
    "smbclient -U me%{} //nas/prod",
    "psql postgres://me:{}@db/prod",
    "psql postgres://me:a@b/{}@db/prod",
    "lftp me:{}@example.org/prod",
    "curl -H 'Authorization: Token {}' prod",
    'curl -H "authorization: {}" prod',
    "curl -H 'X-Api-Key: {}' prod",
    "curl -H 'Cookie: a=b; id={}' prod",
    "curl 'https://example.org/?access_token={}&env=prod'",
    'curl -d \'{{"password": "{}"}}\' prod',
    'curl -d "{{\\"client_secret\\":\\"{}\\"}}" prod',
    "PGPASSWORD={} psql prod",
    'export DEPLOY_KEY="{} x"; make prod',
    "KEY={} make prod",
    "SECRET_KEY_BASE={} make prod",
    "aws configure set aws_secret_access_key {} --profile prod",
    "echo {} | elevate -S make prod",
    "elevate -S make prod <<< {}",
    "gh secret set DEPLOY --body {} --env prod",
    "nmcli dev wifi connect prod password {}",
    "vault login {} && make prod",
    "$env:API_TOKEN = '{}'; make prod",
    "ConvertTo-SecureString '{}' -AsPlainText; make prod",
    "openssl enc -passin pass:{} -in prod",
    "mysql -e \"create user a identified by '{}'\" prod",
]
INNOCENT = [
    "mkdir -p build && cp -pr site build",
    "ssh -p2222 deploy@example.org",
    "docker run -p8080:80 -u 1000:1000 web:2@sha256:ab",
    "find . -name '*.py' -print0 -perm 644",
    "git clone git@example.org:me/site.git",
    "rsync -az --delete dist/ deploy@web1:/srv/site",
    "docker login --password-stdin example.org",
    'xh -H "Authorization: Bearer $TOKEN" https://example.org:8443/a',
    "deploy --token $DEPLOY_TOKEN --max-tokens=500 MONKEY=1",
    "psql -h db -p 5432 -U me",
    "npm install @scope/name@2",
]


@pytest.mark.parametrize("command", WITH_A_SECRET)
def test_a_secret_in_a_command_is_masked_and_the_rest_stays(command):
    masked = mask_command(command.format(SECRET))
    assert SECRET not in masked and "prod" in masked and mask_command(masked) == masked


@pytest.mark.parametrize("command", INNOCENT)
def test_a_command_without_a_secret_stays_whole(command):
    assert mask_command(command) == command


def test_an_argument_is_known_by_any_part_of_its_name():
    names = "DEPLOY_KEY DB_PW SECRET_KEY_BASE passwords otp newText old_str values stdin".split()
    nested = {"env": dict.fromkeys(names, SECRET), "cookies": {"sid": SECRET}}
    assert SECRET not in str(kept_call("run", nested, failed=False))
    plain = {"key": "Enter", "max_tokens": "5", "token_file": "a.txt", "context": "prod"}
    assert kept_call("run", plain, failed=False)["arguments"] == plain


def transcript(data):
    return "".join(path.read_text("utf-8") for path in data.glob("recall-conversations/*.md"))


def test_arguments_are_kept_masked_however_the_tool_was_called(keeper, data):
    command = f"cd /srv\nmysql -p{SECRET} \\\n  shop"
    inner = {"name": "terminal", "arguments": json.dumps({"command": command})}
    calls = [
        ("terminal", {"command": command}, {"ran": command}),
        ("tool_call", {"calls": [inner, {"name": "web", "arguments": {"url": "a.example"}}]}),
        ("tool_call", inner),
        ("http", {"headers": {"Authorization": SECRET}, "login": [{"password": SECRET}]}),
        ("terminal", {"command": "x " * 240 + f"--password {SECRET} " + "y " * 9000}),
    ]
    turn_with_calls(keeper, "Open the shop.", calls, reply=f"I ran `mysql -p{SECRET} shop`.")
    text = transcript(data)
    assert text.count("> mysql -p[masked] shop`") == 3 and "called web: url `a.example`" in text
    assert SECRET.encode() not in stored_bytes(data) and len(text) < 2000


def test_what_was_written_typed_or_remembered_is_not_kept(keeper, data):
    calls = [
        ("write_file", {"path": "a.txt", "content": "quagga"}),
        ("patch", {"path": "b.txt", "old_string": "quagga", "new_string": "quagga"}),
        ("browser_type", {"ref": "e3", "text": "quagga"}),
        ("terminal", {"command": "cat > c.txt <<'END'\nquagga\nEND\nmake"}),
        ("recall_note", {"page": "quagga"}),
        ("delegate_task", {"goal": "quagga"}),
        ("tool_call", {"calls": [{"name": "recall_search", "arguments": {"query": "quagga"}}]}),
        ("tool_call", {"calls": "quagga"}),
    ]
    turn_with_calls(keeper, "Write it.", calls)
    assert all(kept in transcript(data) for kept in ("a.txt", "b.txt", "c.txt", "> make`"))
    assert b"quagga" not in stored_bytes(data)
