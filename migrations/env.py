"""Run the migrations on the connection that `Database` hands over."""

from alembic import context

from game.storage.schema import metadata

# The metadata lends its naming convention to the constraints that a migration makes.
context.configure(connection=context.config.attributes["connection"], target_metadata=metadata)
with context.begin_transaction():
    context.run_migrations()
