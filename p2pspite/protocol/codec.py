"""Frozen dataclasses to msgpack and back, with exactly one encoding for each value.

The annotations are the schema:

    int                       0 to 2**32 - 1; `Annotated[int, range(5, 31)]` narrows that
    bool, float, Literal      themselves
    bytes, str                `Annotated[bytes, 32]` fixes the length; `Annotated[str, range(1, 9)]` bounds it, in bytes
    tuple[X, ...]             an array of at most MOST_ITEMS
    tuple[X, Y], a dataclass  an array of exactly those parts
    X | None                  X or nil
    Plain                     an int, a bool, a str, or an array of those

The schema drives the reading, rather than checking what msgpack has built. So hostile bytes never choose how deep the
reader goes or how much it allocates.
"""

import dataclasses
from collections.abc import Callable, Sequence
from functools import cache
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, TypeVar, Union, get_args, get_origin, get_type_hints

import msgpack

from .errors import Malformed

T = TypeVar("T")
Plain = int | bool | str | tuple[int | bool | str, ...]

MOST_ITEMS = 4096
_INTEGERS = range(2**32)
_NIL = b"\xc0"
_ARRAYS = tuple(bytes([marker]) for marker in (*range(0x90, 0xA0), 0xDC, 0xDD))
_CONTAINERS = _ARRAYS + tuple(bytes([marker]) for marker in (*range(0x80, 0x90), 0xDE, 0xDF))  # and maps


class Reader:
    """Reads values one after another. It takes padded encodings too; `decode` is what refuses those."""

    def __init__(self, data: bytes) -> None:
        self._data = data
        self._unpacker = msgpack.Unpacker(max_buffer_size=len(data) or 1, max_array_len=MOST_ITEMS, max_ext_len=0)
        self._unpacker.feed(data)

    def array(self) -> int:
        """The length of the array that starts here."""
        try:
            return int(self._unpacker.read_array_header())
        except (ValueError, msgpack.UnpackException):
            raise Malformed("array") from None

    def leaf(self, kind: type[T], *others: type[T]) -> T:
        if self._data.startswith(_CONTAINERS, self._unpacker.tell()):
            raise Malformed("nesting")
        try:
            value: T = self._unpacker.unpack()
        except (ValueError, msgpack.UnpackException):
            raise Malformed("type", kind.__name__) from None
        # Not isinstance, which takes True for 1.
        if type(value) not in (kind, *others) or (type(value) is int and value not in _INTEGERS):
            raise Malformed("type", kind.__name__)
        return value

    def at_array(self) -> bool:
        return self._data.startswith(_ARRAYS, self._unpacker.tell())

    def at_nil(self) -> bool:
        return self._data.startswith(_NIL, self._unpacker.tell())


def encode(value: object) -> bytes:
    return bytes(msgpack.packb(value, default=_fields))


def decode(data: bytes, cls: type[T]) -> T:
    value = read(Reader(data), cls)
    require_canonical(data, value)
    return value


def read(reader: Reader, cls: type[T]) -> T:
    schema: Any = cls
    value: T = _reading(schema)(reader)
    return value


def require_canonical(data: bytes, value: object) -> None:
    if encode(value) != data:
        raise Malformed("padded")


def _fields(value: Any) -> list[object]:
    return [getattr(value, name) for name in _field_names(value.__class__)]


@cache
def _field_names(cls: Any) -> tuple[str, ...]:
    return tuple(field.name for field in dataclasses.fields(cls))


@cache
def _reading(schema: Any) -> Callable[[Reader], Any]:
    origin, arguments = get_origin(schema), get_args(schema)
    if schema == Plain:
        return lambda reader: _list_of(_simple)(reader) if reader.at_array() else _simple(reader)
    if origin is Annotated:
        return _one_of(arguments[1]) if arguments[0] is int else _sized(*arguments)
    if origin is Literal:
        return _one_of(arguments)
    if origin in (Union, UnionType):
        present = _reading(arguments[0])
        return lambda reader: reader.leaf(NoneType) if reader.at_nil() else present(reader)
    if origin is tuple:
        return _list_of(_reading(arguments[0])) if arguments[-1] is ... else _fixed(lambda *parts: parts, arguments)
    if isinstance(schema, type) and dataclasses.is_dataclass(schema):
        hints = get_type_hints(schema, include_extras=True)
        return _fixed(schema, tuple(hints[name] for name in _field_names(schema)))
    return lambda reader: reader.leaf(schema)


def _sized(kind: type[bytes] | type[str], size: int | range) -> Callable[[Reader], Any]:
    sizes = size if isinstance(size, range) else (size,)

    def read_sized(reader: Reader) -> Any:
        value: Any = reader.leaf(kind)
        if len(value if kind is bytes else value.encode()) not in sizes:
            raise Malformed("length")
        return value

    return read_sized


def _one_of(choices: Sequence[Any]) -> Callable[[Reader], Any]:
    def read_choice(reader: Reader) -> Any:
        if (value := reader.leaf(type(choices[0]))) not in choices:
            raise Malformed("choice")
        return value

    return read_choice


def _simple(reader: Reader) -> object:
    return reader.leaf(int, bool, str)


def _list_of(item: Callable[[Reader], Any]) -> Callable[[Reader], Any]:
    def read_list(reader: Reader) -> Any:
        if (length := reader.array()) > MOST_ITEMS:
            raise Malformed("items")
        return tuple([item(reader) for _ in range(length)])

    return read_list


def _fixed(build: Callable[..., Any], schemas: tuple[Any, ...]) -> Callable[[Reader], Any]:
    parts = [_reading(schema) for schema in schemas]

    def read_fixed(reader: Reader) -> Any:
        if reader.array() != len(parts):
            raise Malformed("fields")
        return build(*[part(reader) for part in parts])

    return read_fixed
