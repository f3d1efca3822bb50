import json
from base64 import b64encode

from container_files import notebook, places, png, read


def test_sources_and_text_outputs_are_cited_by_cell():
    outputs = [
        {"output_type": "stream", "text": ["\x1b[31mone\n", "two\n"]},
        {"data": {"text/plain": "a ...", "text/html": "<table><tr><td>a<td>b</table>"}},
        {"ename": "KeyError", "evalue": "'c'", "traceback": ["noise"]},
    ]
    data = notebook(
        {"cell_type": "markdown", "source": f"# Herd\n![map](data:image/png;base64,{'A' * 200})"},
        {"cell_type": "code", "source": ["count()"], "outputs": outputs},
    )
    assert places(data, "a.ipynb") == [
        ("cell 1", "# Herd\n![map](data:…)"),
        ("cell 2", "count()"),
        ("cell 2, output", "one\ntwo\na | b\nKeyError: 'c'"),
    ]


def test_a_figure_is_a_picture_and_no_text():
    figure = {"image/png": b64encode(png()).decode(), "text/plain": "<Figure size 40x40>"}
    (section,) = read(notebook({"outputs": [{"data": figure}]}), "a.ipynb").sections
    assert (section.where, section.text) == ("cell 1, picture 1", "")
    assert section.pictures[0].load().size == (40, 40)


def test_a_notebook_of_version_3_is_read():
    data = json.dumps({"worksheets": [{"cells": [{"input": "1 + 1", "outputs": [{"text": "2"}]}]}]})
    assert places(data.encode(), "a.ipynb") == [("cell 1", "1 + 1"), ("cell 1, output", "2")]
