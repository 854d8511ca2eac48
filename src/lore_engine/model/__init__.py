"""Records, the ontology, secrecy and settings. Pure."""
