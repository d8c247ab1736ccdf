"""Fields of Anki's Protocol Buffers messages, read by field number, without their schemas."""

from typing import Any

from google.protobuf.empty_pb2 import Empty
from google.protobuf.unknown_fields import UnknownFieldSet


def get_values(message: bytes, field_number: int) -> list[Any]:
    fields: Any = UnknownFieldSet(Empty.FromString(message))  # its type stub is not iterable
    return [field.data for field in fields if field.field_number == field_number]


def get_integer(message: bytes, field_number: int) -> int:
    return int([0, *get_values(message, field_number)][-1])


def get_string(message: bytes, *field_path: int) -> str:
    """Return the string at `field_path`, the field numbers of nested messages, or "" if unset."""
    for field_number in field_path:
        message = [b"", *get_values(message, field_number)][-1]
    return message.decode()


def get_flag(message: bytes, field_number: int) -> bool:
    return bool(get_integer(message, field_number))


def get_optional_id(message: bytes, field_number: int) -> int | None:
    """Return an `optional int64`, which is encoded as its unsigned 64 bits."""
    if not get_values(message, field_number):
        return None
    return int.from_bytes(get_integer(message, field_number).to_bytes(8), signed=True)
