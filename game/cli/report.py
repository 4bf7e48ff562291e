"""`deerstalker report`."""


def report() -> None:
    raise NotImplementedError
