"""This module derives Arrow schemas from the records, so that the two cannot drift apart."""

from functools import cache

import pyarrow as pa
from msgspec import Struct, inspect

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
