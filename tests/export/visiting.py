"""Reads a site that was saved by chapter as its scripts do, with no browser."""

import json
import re
from bisect import bisect_right


def received(data):
    return json.loads(data.removeprefix(b"loreSite.receive(").removesuffix(b");\n"))


def welcome_of(site):
    return received((site / "places/all.js").read_bytes())


def places_in(site):
    return re.findall(r'<option value="(\w+)"', welcome_of(site))


class Visit:
    """A visitor at one place. `loaded` has each file that they have needed."""

    def __init__(self, site, place):
        self._site, self._pieces, self.loaded = site, {}, {}
        self.table = self._load(f"places/{place}")

    def page(self, name):
        return self._text(self.table["pages"].get(name, self.table["missing"]))

    def index(self):
        return json.loads(self._text(self.table["indexes"]["search.js"]))

    def everything(self):
        """Gives all the files that the place names, and its pages' pictures."""
        for _, name in self.table["bundles"]:
            self._load(f"pieces/{name}")
        pages = "".join(map(self.page, self.table["pages"]))
        files = ["index.html", *re.findall(r'src="(images/[^"]+)', pages)]
        return self.loaded | {name: (self._site / name).read_bytes() for name in files}

    def _load(self, name):
        self.loaded[name] = (self._site / f"{name}.js").read_bytes()
        return received(self.loaded[name])

    def _text(self, number):
        if number not in self._pieces:
            bundles = self.table["bundles"]
            first, name = bundles[bisect_right(bundles, number, key=lambda bundle: bundle[0]) - 1]
            self._pieces.update(enumerate(self._load(f"pieces/{name}"), first))
        piece = self._pieces[number]
        return piece if isinstance(piece, str) else "".join(map(self._text, piece))
