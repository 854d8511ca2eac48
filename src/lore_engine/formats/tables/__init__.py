"""Tables of facts, entities or a template's instances: CSV, TSV and xlsx."""
