"""Runs migrations inside the transaction that opened the store, so that they are whole or absent."""

from alembic import context

context.configure(connection=context.config.attributes["connection"], render_as_batch=True)
context.run_migrations()
