"""The store as a PostgreSQL database, which any number of servers share."""
