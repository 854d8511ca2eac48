"""The world as web pages, with no HTTP: `server` serves them, and `export` saves them as a site."""
