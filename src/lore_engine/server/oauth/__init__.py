"""OAuth, by which a hosted assistant connects: a player signs in with their token, and it gets a grant."""
