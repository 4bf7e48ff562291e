"""`deerstalker aggregate`."""


def aggregate() -> None:
    raise NotImplementedError
