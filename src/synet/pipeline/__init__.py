"""The two jobs that fill a project, `mine` and `expand`. This package alone strings the stages together."""

from synet.pipeline.jobs import expand, mine

__all__ = ["expand", "mine"]
