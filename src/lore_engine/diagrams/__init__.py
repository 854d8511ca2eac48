"""Diagrams of what a viewer sees. Each is one self-contained SVG, or None if there is nothing to draw."""

from lore_engine.diagrams.cards import Rest
from lore_engine.diagrams.family import family_tree
from lore_engine.diagrams.planes import plane_map
from lore_engine.diagrams.relationships import relationship_graph
from lore_engine.diagrams.timelines import timeline

__all__ = ["Rest", "family_tree", "plane_map", "relationship_graph", "timeline"]
