"""GEDCOM 5.5 to 7: the family trees that genealogy programs export."""
