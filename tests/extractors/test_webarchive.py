import pytest
from container_files import places, png, read, web_resource, webarchive


@pytest.mark.parametrize("name", ["a.webarchive", "a.html", "page"])
def test_the_page_comes_with_its_address_frames_and_pictures(name):
    inner = {"WebMainResource": web_resource(b"<p>Seat 12")}
    frame = {
        "WebMainResource": web_resource("<p>Счёт".encode("koi8-r"), charset="koi8-r"),
        "WebSubframeArchives": [inner],
        "WebSubresources": [web_resource(png(), "image/png")],
    }
    data = webarchive(
        web_resource(b"<title>Tickets</title><p>Booked", address="https://rail.example/b"),
        WebSubframeArchives=[frame],
        WebSubresources=[web_resource(b"p {}", "text/css"), web_resource(png(4), "image/png")],
    )
    assert places(data, name) == [
        ("", "Booked"),
        ("address", "Saved from the web <https://rail.example/b>"),
        ("frame 1", "Счёт"),
        ("frame 2", "Seat 12"),
        ("picture 1", ""),
    ]
    assert read(data, name).title == "Tickets"


def test_a_frame_that_holds_itself_is_read_once():
    frame = {"WebMainResource": web_resource(b"<p>Again")}
    frame["WebSubframeArchives"] = [frame]
    data = webarchive(web_resource(b"<frameset>"), WebSubframeArchives=[frame, frame])
    assert places(data, "a.webarchive") == [("frame 1", "Again")]


def test_a_saved_file_that_is_no_page_is_an_attachment():
    data = webarchive(web_resource(b"a,b\n1,2", "text/csv", "file:///tmp/my%20rows.csv?x=1"))
    assert places(data, "a.webarchive") == [("attachment my rows.csv", "a | b\n1 | 2")]
