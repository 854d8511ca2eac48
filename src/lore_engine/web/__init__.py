"""The world as web pages. It knows no HTTP: `server` serves them, and `export` saves them as a site."""
