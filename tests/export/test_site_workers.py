from contextlib import closing

import pytest

from lore_engine.engine import Engine
from lore_engine.export.contents import ExportContents
from lore_engine.export.site import whole, workers
from lore_engine.export.site.pages import Crawl
from lore_engine.model.secrecy import AUTHOR, Viewer

pytestmark = pytest.mark.long

LORE = """
    entities:
      - {name: Ann, type: Person, born: 1}
      - {name: Bram, type: Person, born: 20}
      - {name: The Mole, type: Person, secret: true}
    facts:
      - {subject: Ann, relation: PARENT_OF, object: Bram}
      - {subject: The Mole, relation: KNOWS, object: Ann}
"""


@pytest.fixture
def save(build, monkeypatch):
    """Returns a site's files in order, and how many of its pages this process rendered."""
    desk, here, page = build(LORE), [], Crawl.page
    monkeypatch.setattr(workers, "ENTITIES_A_WORKER", 1)
    monkeypatch.setattr(Crawl, "page", lambda crawl, address: here.append(address) or page(crawl, address))

    def save(viewer, cores, meanwhile=None):
        here.clear()
        monkeypatch.setattr(workers, "usable_cores", lambda: cores)
        with closing(Engine(desk.root)) as engine, engine.views.snapshot(viewer) as snapshot:
            if meanwhile:
                desk.write(meanwhile)
            return list(whole.as_folder(ExportContents(snapshot, desk.root))), len(here)

    return save


def test_workers_save_the_site_that_one_process_does(save):
    alone, pages = save(Viewer(tier="public"), cores=1)
    assert pages > 8
    assert "Mole" not in repr(alone)
    assert save(Viewer(tier="public"), cores=2) == (alone, 0)


def test_a_write_during_the_export_reaches_no_page(save, caplog):
    assert save(AUTHOR, cores=1) == save(AUTHOR, cores=2, meanwhile={"more.yaml": "entities: [{name: Cole}]"})
    assert caplog.text.count("A second process failed") == 1
