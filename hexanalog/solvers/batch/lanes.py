"""A row of doubles as one value in compiled code, since loops over rows that may overlap stay scalar."""

import operator
from collections.abc import Callable
from typing import Any

import numba
import numba.extending
from llvmlite import ir

LANES = 16

_extending: Any = numba.extending
_types: Any = numba.types
_VECTOR = ir.VectorType(ir.DoubleType(), LANES)
_Lanes = type("Lanes", (_types.Type,), {})
_lanes = _Lanes("hexanalog_lanes")
_extending.register_model(_Lanes)(
    lambda manager, kind: _extending.models.PrimitiveModel(manager, kind, _VECTOR)
)


def _row_address(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    data = context.make_array(signature.args[0])(context, builder, arguments[0]).data
    row = context.cast(builder, arguments[1], signature.args[1], _types.intp)
    return builder.gep(builder.bitcast(data, _VECTOR.as_pointer()), [row])


def _load(_typing: Any, table: Any, row: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.load(_row_address(context, builder, signature, arguments), align=8, typ=_VECTOR)

    return _lanes(table, row), emit


def _store(_typing: Any, table: Any, row: Any, value: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        builder.store(arguments[2], _row_address(context, builder, signature, arguments), align=8)

    return _types.void(table, row, value), emit


def _spread(_typing: Any, number: Any) -> Any:
    def emit(_context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        one = builder.insert_element(_VECTOR(ir.Undefined), arguments[0], ir.IntType(32)(0))
        return builder.shuffle_vector(one, one, ir.VectorType(ir.IntType(32), LANES)(None))

    return _lanes(_types.float64), emit


def _where_equal(_typing: Any, one: Any, other: Any, then: Any, otherwise: Any) -> Any:
    def emit(_context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        return builder.select(builder.fcmp_ordered("==", *arguments[:2]), *arguments[2:])

    return _lanes(one, other, then, otherwise), emit


def _define_operator(function: Callable[..., Any], instruction: str) -> None:
    def emit(_context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        return getattr(builder, instruction)(*arguments, flags=["contract"])

    apply = _extending.intrinsic(lambda _typing, one, other: (_lanes(one, other), emit))
    _extending.overload(function)(
        lambda one, other: (lambda one, other: apply(one, other)) if one == _lanes else None
    )


load, store, spread, where_equal = map(_extending.intrinsic, (_load, _store, _spread, _where_equal))
for _function, _instruction in ((operator.add, "fadd"), (operator.mul, "fmul"), (operator.truediv, "fdiv")):
    _define_operator(_function, _instruction)
