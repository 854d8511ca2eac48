"""The data types that every layer shares: claims, the ontology, secrecy and configuration. No storage code."""
