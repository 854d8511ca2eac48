"""One module for each kind of page. A page is a function from a `PageRequest` to a `PageContent`."""
