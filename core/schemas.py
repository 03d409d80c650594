"""This module derives Arrow schemas from the records, so that the two cannot drift apart, and updates old tables."""

from functools import cache

import pyarrow as pa
from msgspec import Struct, inspect, to_builtins

_SCALARS = {
    inspect.BoolType: pa.bool_(),
    inspect.FloatType: pa.float64(),
    inspect.IntType: pa.int64(),
    inspect.StrType: pa.string(),
}


@cache
def schema_of(record: type[Struct]) -> pa.Schema:
    """The columns of a table of these records."""
    return pa.schema(_arrow_type(inspect.type_info(record)))


def upgrade(table: pa.Table, record: type[Struct], names: list[str]) -> pa.Table:
    """Gives these columns of another release's table as they are today. A field that it lacks gets its default."""
    schema = schema_of(record)
    kind = inspect.type_info(record)
    assert isinstance(kind, inspect.StructType)
    fields = {field.name: field for field in kind.fields}
    arrays = [
        pa.chunked_array([_upgraded(chunk, fields[name].type) for chunk in table[name].chunks], schema.field(name).type)
        if name in table.column_names
        else _defaults(fields[name], table.num_rows)
        for name in names
    ]
    return pa.table(arrays, names=names)


def _upgraded(values: pa.Array, kind: inspect.Type) -> pa.Array:
    if values.type == _arrow_type(kind):
        return values
    match kind:
        case inspect.StructType(fields=fields):
            stored = {field.name for field in values.type}
            arrays = [
                _upgraded(values.field(one.name), one.type) if one.name in stored else _defaults(one, len(values))
                for one in fields
            ]
            return pa.StructArray.from_arrays(arrays, [one.name for one in fields], mask=values.is_null())
        case inspect.ListType(item_type=item) | inspect.VarTupleType(item_type=item):
            # A copy starts at offset 0, which Arrow requires of a list that has nulls.
            values = pa.concat_arrays([values])
            return pa.ListArray.from_arrays(values.offsets, _upgraded(values.values, item), mask=values.is_null())
        case inspect.UnionType(types=(one, inspect.NoneType()) | (inspect.NoneType(), one)):
            return _upgraded(values, one)
    return values.cast(_arrow_type(kind))


def _defaults(field: inspect.Field, length: int) -> pa.Array:
    if field.required:
        raise TypeError(f"the field {field.name} needs a default, since stored tables lack it")
    default = field.default_factory() if callable(field.default_factory) else field.default
    # Unlike this, `repeat` fails to make no copies of a list.
    return pa.array([to_builtins(default)], _arrow_type(field.type)).take(pa.repeat(0, length))


def _arrow_type(kind: inspect.Type) -> pa.DataType:
    match kind:
        case inspect.StructType(fields=fields):
            return pa.struct([(field.name, _arrow_type(field.type)) for field in fields])
        case inspect.ListType(item_type=item) | inspect.VarTupleType(item_type=item):
            return pa.list_(_arrow_type(item))
        case inspect.TupleType(item_types=items) if all(item == items[0] for item in items):
            # Not a fixed-size list: several Parquet readers fail on one that is null.
            return pa.list_(_arrow_type(items[0]))
        case inspect.UnionType(types=(one, inspect.NoneType()) | (inspect.NoneType(), one)):
            return _arrow_type(one)
        case inspect.LiteralType(values=values) if all(isinstance(value, str) for value in values):
            return pa.string()
    if type(kind) not in _SCALARS:
        raise TypeError(f"a record's field cannot be stored as {kind}")
    return _SCALARS[type(kind)]
