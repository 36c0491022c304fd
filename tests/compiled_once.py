"""Each test has its own engine, which would compile every statement anew. Here they share."""

import sqlalchemy as sa


class _AcrossEngines(dict):
    """SQLAlchemy's keys start with the engine's own dialect object."""

    def get(self, key, default=None):
        return super().get(key[1:], default)

    def __setitem__(self, key, compiled):
        super().__setitem__(key[1:], compiled)


_COMPILED = _AcrossEngines()


@sa.event.listens_for(sa.Engine, "engine_connect")
def _share(connection):
    if connection.dialect.name == "sqlite":
        connection.execution_options(compiled_cache=_COMPILED)
