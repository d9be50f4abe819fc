"""A SIMD vector type for numba: `LANE_COUNT` numbers with element-wise operators, for use in compiled code only.

The replay gives each search a lane. LLVM lowers the vectors to the instructions that the processor has, with the same
IEEE results on each. Integers are 32 bits wide, wrap around, and shift as unsigned. A scalar operand is broadcast.
The intrinsics take their names from NumPy and LLVM.
"""

import operator
from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import extending, types
from numba.core import cgutils
from numba.extending import lower_builtin, models, register_model, type_callable

LANE_COUNT = 16
MAX_SCALAR_SWAPS = 3

type Vector = Any  # A value of `VectorType`.

intrinsic: Any = extending.intrinsic  # Its annotations mistake the typing context for an argument of the caller's.


class VectorType(types.Type):
    """The numba type of a vector of `dtype`."""

    def __init__(self, dtype: Any) -> None:
        self.dtype = dtype
        super().__init__(name=f"Vector({dtype})")


@register_model(VectorType)
class _VectorModel(models.PrimitiveModel):
    def __init__(self, manager: Any, vector_type: VectorType) -> None:
        element_type = manager.lookup(vector_type.dtype).get_value_type()
        super().__init__(manager, vector_type, ir.VectorType(element_type, LANE_COUNT))


def _emit_shuffle(builder: Any, vector: Any, lanes: list[int]) -> Any:
    return builder.shuffle_vector(vector, vector, ir.Constant(ir.VectorType(ir.IntType(32), len(lanes)), lanes))


def _emit_broadcast(context: Any, builder: Any, value: Any, value_type: Any, vector_type: VectorType) -> Any:
    if isinstance(value_type, VectorType):
        return value
    scalar = context.cast(builder, value, value_type, vector_type.dtype)
    vector = builder.insert_element(context.get_value_type(vector_type)(ir.Undefined), scalar, ir.IntType(32)(0))
    return _emit_shuffle(builder, vector, [0] * LANE_COUNT)


def _emit_call(builder: Any, name: str, *values: Any) -> Any:
    function_type = ir.FunctionType(values[0].type, [value.type for value in values])
    return builder.call(cgutils.get_or_insert_function(builder.module, function_type, name), values)


def _emit_row_pointer(context: Any, builder: Any, array_type: Any, array: Any, row: Any) -> Any:
    data = context.make_array(array_type)(context, builder, array).data
    return builder.gep(builder.bitcast(data, context.get_value_type(VectorType(array_type.dtype)).as_pointer()), [row])


def _register_binary(
    function: Callable, emit_float: Callable | None, emit_integer: Callable | None, *, is_comparison: bool = False
) -> None:
    """Implement the binary `function` for two vectors of one type, or for a vector and a scalar."""

    @type_callable(function)
    def create_typer(context: Any) -> Callable:
        def infer_type(left: Any, right: Any) -> VectorType | None:
            vector_type, other = (left, right) if isinstance(left, VectorType) else (right, left)
            if isinstance(vector_type, VectorType) and (other == vector_type or isinstance(other, types.Number)):
                return VectorType(types.boolean) if is_comparison else vector_type
            return None

        return infer_type

    @lower_builtin(function, VectorType, VectorType)
    @lower_builtin(function, VectorType, types.Number)
    @lower_builtin(function, types.Number, VectorType)
    def lower_call(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        vector_type = next(argument for argument in signature.args if isinstance(argument, VectorType))
        emit: Any = emit_float if isinstance(vector_type.dtype, types.Float) else emit_integer
        operands = zip(values, signature.args, strict=True)
        return emit(builder, *(_emit_broadcast(context, builder, *operand, vector_type) for operand in operands))


def _create_extremum_emitter(instruction: str) -> Callable:
    """Compare floats by their bits. Written as compare and select, LLVM may choose masked stores, which are slow."""

    def emit(builder: Any, left: Any, right: Any) -> Any:
        integer_type = ir.VectorType(ir.IntType(32), LANE_COUNT)
        operands = builder.bitcast(left, integer_type), builder.bitcast(right, integer_type)
        return builder.bitcast(_emit_call(builder, f"llvm.{instruction}.v{LANE_COUNT}i32", *operands), left.type)

    return emit


def maximum(left: Vector, right: Vector) -> Vector:
    """Return the element-wise maximum of 32-bit floats that are not both negative."""


def minimum(left: Vector, right: Vector) -> Vector:
    """Return the element-wise minimum of 32-bit floats that are not both negative."""


_Builder = ir.IRBuilder
_register_binary(operator.add, _Builder.fadd, _Builder.add)
_register_binary(operator.sub, _Builder.fsub, _Builder.sub)
_register_binary(operator.mul, _Builder.fmul, _Builder.mul)
_register_binary(operator.truediv, _Builder.fdiv, None)
_register_binary(operator.xor, None, _Builder.xor)
_register_binary(operator.lshift, None, _Builder.shl)
_register_binary(operator.rshift, None, _Builder.lshr)
_register_binary(
    operator.gt,
    lambda builder, left, right: builder.fcmp_ordered(">", left, right),
    lambda builder, left, right: builder.icmp_signed(">", left, right),
    is_comparison=True,
)
_register_binary(maximum, _create_extremum_emitter("smax"), None)
_register_binary(minimum, _create_extremum_emitter("smin"), None)


@intrinsic
def load_row(typing_context: Any, array: Any, row: Any) -> Any:
    """Read one row of a contiguous array with `LANE_COUNT` columns."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.load(_emit_row_pointer(context, builder, array, *values), align=4)

    return VectorType(array.dtype)(array, types.intp), emit


@intrinsic
def store_row(typing_context: Any, array: Any, row: Any, vector: Any) -> Any:
    """Write one row of a contiguous array with `LANE_COUNT` columns."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> None:
        builder.store(values[2], _emit_row_pointer(context, builder, array, *values[:2]), align=4)

    return types.void(array, types.intp, VectorType(array.dtype)), emit


@intrinsic
def add_to_row(typing_context: Any, array: Any, row: Any, vector: Any) -> Any:
    """Add 32-bit floats to one row of a contiguous array of 32-bit or 64-bit floats with `LANE_COUNT` columns."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> None:
        pointer = _emit_row_pointer(context, builder, array, *values[:2])
        total = builder.load(pointer, align=4)
        builder.store(builder.fadd(total, builder.fpext(values[2], total.type)), pointer, align=4)

    return types.void(array, types.intp, VectorType(types.float32)), emit


@intrinsic
def swap_rows(typing_context: Any, arrays: Any, first_row: Any, second_row: Any, mask: Any) -> Any:
    """Swap two rows of each array in the tuple `arrays`, in the lanes where `mask` is true.

    Up to `MAX_SCALAR_SWAPS` lanes are swapped one at a time, which needs fewer stores than blending whole rows.
    """

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> None:
        row_pointers = [
            [_emit_row_pointer(context, builder, array_type, array, row) for row in values[1:3]]
            for array_type, array in zip(arrays, cgutils.unpack_tuple(builder, values[0]), strict=True)
        ]
        flags = builder.zext(builder.bitcast(values[3], ir.IntType(LANE_COUNT)), cgutils.intp_t)
        lane_count, pending_flags = builder.ctpop(flags), cgutils.alloca_once_value(builder, flags)
        with builder.if_else(builder.icmp_unsigned(">", lane_count, flags.type(MAX_SCALAR_SWAPS))) as (many, few):
            with many:
                for pointers in row_pointers:
                    first, second = (builder.load(pointer, align=4) for pointer in pointers)
                    builder.store(builder.select(values[3], second, first), pointers[0], align=4)
                    builder.store(builder.select(values[3], first, second), pointers[1], align=4)
            with few, cgutils.for_range(builder, lane_count):
                pending = builder.load(pending_flags)
                lane = builder.cttz(pending, cgutils.true_bit)
                builder.store(builder.and_(pending, builder.sub(pending, flags.type(1))), pending_flags)
                for array_type, pointers in zip(arrays, row_pointers, strict=True):
                    pointer_type = context.get_value_type(array_type.dtype).as_pointer()
                    elements = [builder.gep(builder.bitcast(pointer, pointer_type), [lane]) for pointer in pointers]
                    first, second = map(builder.load, elements)
                    builder.store(second, elements[0])
                    builder.store(first, elements[1])

    return types.void(arrays, types.intp, types.intp, mask), emit


@intrinsic
def gather(typing_context: Any, table: Any, indexes: Any) -> Any:
    """Return `table[indexes]` for a contiguous, one-dimensional `table`."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        data = context.make_array(table)(context, builder, values[0]).data
        vector = context.get_value_type(signature.return_type)(ir.Undefined)
        for lane in map(ir.IntType(32), range(LANE_COUNT)):
            element = builder.load(builder.gep(data, [builder.extract_element(values[1], lane)]))
            vector = builder.insert_element(vector, element, lane)
        return vector

    return VectorType(table.dtype)(table, indexes), emit


@intrinsic
def broadcast(typing_context: Any, scalar: Any) -> Any:
    """Return `scalar` as a 32-bit float in every lane."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return _emit_broadcast(context, builder, values[0], scalar, signature.return_type)

    return VectorType(types.float32)(scalar), emit


@intrinsic
def where(typing_context: Any, mask: Any, if_true: Any, if_false: Any) -> Any:
    """Return `if_true` in the lanes where `mask` is true, else `if_false`."""
    return if_true(mask, if_true, if_false), lambda context, builder, _, values: builder.select(*values)


@intrinsic
def reduce_any(typing_context: Any, mask: Any) -> Any:
    """Return whether `mask` is true in any lane."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        flags = builder.bitcast(values[0], ir.IntType(LANE_COUNT))
        return builder.icmp_unsigned("!=", flags, flags.type(0))

    return types.boolean(mask), emit


@intrinsic
def reduce_sum(typing_context: Any, vector: Any) -> Any:
    """Return the sum of the lanes, added in a fixed order."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        sums = values[0]
        while (half := sums.type.count // 2) > 0:
            low, high = list(range(half)), list(range(half, 2 * half))
            sums = builder.fadd(_emit_shuffle(builder, sums, low), _emit_shuffle(builder, sums, high))
        return builder.extract_element(sums, ir.IntType(32)(0))

    return vector.dtype(vector), emit


def _create_float_function(name: str) -> Any:
    def infer_type(typing_context: Any, vector: Any) -> Any:
        return vector(vector), lambda _, builder, __, values: _emit_call(
            builder, f"llvm.{name}.v{LANE_COUNT}f32", *values
        )

    return intrinsic(infer_type)


def _create_cast(dtype: Any, instructions: dict[Any, Callable]) -> Any:
    def infer_type(typing_context: Any, vector: Any) -> Any:
        def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
            if vector.dtype == dtype:
                return values[0]
            return instructions[vector.dtype](builder, values[0], context.get_value_type(VectorType(dtype)))

        return VectorType(dtype)(vector), emit

    return intrinsic(infer_type)


sqrt = _create_float_function("sqrt")
floor = _create_float_function("floor")
to_float32 = _create_cast(types.float32, {types.int32: _Builder.sitofp, types.float64: _Builder.fptrunc})
to_float64 = _create_cast(types.float64, {types.float32: _Builder.fpext})
to_int32 = _create_cast(types.int32, {types.boolean: _Builder.zext, types.float32: _Builder.fptosi})
to_bits = _create_cast(types.int32, {types.float32: _Builder.bitcast})
from_bits = _create_cast(types.float32, {types.int32: _Builder.bitcast})
