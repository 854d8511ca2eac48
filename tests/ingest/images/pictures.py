"""Small pictures, and fetching a URL as a browser would."""

from io import BytesIO
from urllib.error import HTTPError
from urllib.request import ProxyHandler, build_opener

from PIL import Image

SVG = b'<?xml version="1.0"?>\n<svg xmlns="http://www.w3.org/2000/svg"><script>alert(1)</script></svg>'


def picture(colour="red", kind="PNG", size=(8, 6), mode="RGB"):
    Image.new(mode, size, colour).save(data := BytesIO(), kind)
    return data.getvalue()


def fetch(url):
    """The status, headers and body."""
    try:
        response = build_opener(ProxyHandler({})).open(url, timeout=60)
    except HTTPError as error:
        response = error
    with response:
        return response.status, response.headers, response.read()


def images(world, entity="ann"):
    return world.call("recall_images", entity_id=entity)["images"]


def captions(world, entity="ann"):
    return [image["caption"] for image in images(world, entity)]
