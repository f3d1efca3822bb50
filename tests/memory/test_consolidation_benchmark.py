"""The consolidation benchmark, answered through files."""

import importlib
import json
import re

from helpers import ROOT


def test_requests_wait_in_files_until_every_case_has_a_verdict(tmp_path, monkeypatch, capsys):
    monkeypatch.syspath_prepend(ROOT / "benchmarks")
    benchmark = importlib.import_module("consolidation")

    def run():
        benchmark.report(tmp_path, "accepted", is_exchange=True)
        return capsys.readouterr().out

    def answer(request, claim):
        turn = re.findall(r'"id": "(.+)"', request.read_text("utf-8"))[-1]
        reply = json.dumps({"pages": [{"name": "A", "text": f"- {claim} (turn {turn})"}]})
        request.with_name(request.name.replace("request", "answer")).write_text(reply)

    assert "wait for an answer: 3" in run()
    lunch, doctor, cat = sorted(tmp_path.glob("requests/*"))
    answer(lunch, "The usual restaurant for lunch is Saffron Yard.")
    answer(doctor, "Emils Kinderarzt ist Dr. Yilmaz.")
    answer(cat, "<b>年糕</b>")
    printed = run()
    assert "accepted answer: right" in printed and "lacks “Petersen”; has “Yilmaz”" in printed
    [retry] = tmp_path.glob("requests/*-2.request.txt")
    assert "Nothing was saved" in retry.read_text("utf-8")
    answer(retry, "猫的名字叫年糕。")
    assert "Right: 2 of 3." in (printed := run()) and "wait" not in printed
