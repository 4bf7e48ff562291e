"""`deerstalker agreement`."""


def agreement() -> None:
    raise NotImplementedError
