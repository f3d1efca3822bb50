"""How far a scan is tilted."""

import pytest
from hermes_recall.extractors.ocr.preprocessing import skew_of
from PIL import Image, ImageDraw, ImageFont


@pytest.mark.parametrize("degrees", [0, 0.4, 0.6, -0.8, -1.4, 6.5])
def test_a_slight_tilt_of_a_few_rows_is_measured(degrees):
    page = Image.new("L", (1275, 1650), 255)
    for top in range(80, 230, 30):
        for left, cell in ((80, "01 Mar"), (190, "Salary ACME LTD"), (980, "391.19")):
            ImageDraw.Draw(page).text((left, top), cell, 0, ImageFont.load_default(19))
    tilted = page.rotate(degrees, Image.Resampling.BICUBIC, fillcolor=255)
    assert skew_of(tilted) == pytest.approx(-degrees, abs=0.15)
