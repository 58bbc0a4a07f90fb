"""The command's exit statuses."""

from enum import IntEnum


class Status(IntEnum):
    SUCCESS = 0
    NO = 1
    ERROR = 2
    STOPPED = 3
