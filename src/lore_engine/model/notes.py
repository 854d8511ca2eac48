"""What `notes:` in lore.yaml says."""

from lore_engine.model.ontology import Spec


class NotesSpec(Spec):
    pass
