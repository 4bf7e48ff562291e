"""`deerstalker settle`."""


def settle() -> None:
    raise NotImplementedError
