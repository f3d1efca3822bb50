from hermes_recall.extractors import plain
from hermes_recall.extractors.model import Limits, Section


def test_line_numbers_are_those_of_the_file():
    document = plain.read(b"\r\n\r\ndef rent():\r\n\f\r\n    return 950\r\n", Limits())
    assert document.sections == [Section("\n\ndef rent():\n \n    return 950", unit="line")]
