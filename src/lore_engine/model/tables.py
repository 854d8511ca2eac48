"""What `tables:` in lore.yaml says."""

from lore_engine.model.ontology import Spec


class TableSpec(Spec):
    pass
