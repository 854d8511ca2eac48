"""The world as one viewer sees it: the only way to read for an answer."""
