"""The whole schema: importing a domain's tables adds them to the metadata."""

from importlib import import_module

from sqlalchemy import MetaData

from game.storage.schema import metadata

DOMAINS = ("storage", "players", "importing", "studies", "tuning", "feedback", "rounds", "senses")


def whole_schema() -> MetaData:
    for domain in DOMAINS:
        import_module(f"game.{domain}.tables")
    return metadata
