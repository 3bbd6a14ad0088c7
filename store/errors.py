"""What the store refuses."""


class StoreError(Exception):
    exit_code = 3


class NoSuchRun(StoreError):
    exit_code = 2
