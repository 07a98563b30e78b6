"""A world as the rules see it, and how compiled code reaches one.

Each table is one array whose first axis is the world. Passing thirty arrays to every rule would cost more
than most rules do, so compiled code gets a pointer to a directory of their addresses instead.
"""

from collections.abc import Mapping
from functools import cache
from types import SimpleNamespace
from typing import Annotated, Any, NamedTuple, get_args, get_origin, get_type_hints

import numba
import numpy as np
from numba import types
from numba.core import cgutils
from numba.core.typing.templates import AttributeTemplate
from numba.extending import infer_getattr, intrinsic, lower_getattr_generic, models, overload, register_model

from swarmworld_env.engine import state
from swarmworld_env.engine.jit import COMPILED
from swarmworld_env.engine.schema import Array, Table, dtype_of


class World:
    header: state.Header
    cells: Table[state.Cell]  # row-major
    fields: Annotated[Array, "f4", 2]  # [field, cell]
    deposits: Table[state.Deposit]
    depots: Table[state.Depot]
    weather: Table[state.Strike]
    agents: Table[state.Agent]
    queue: Table[state.Action]  # `rules.queue_rows` for each agent
    artifacts: Table[state.Artifact]
    living: Annotated[Array, "i4", 1]  # rows of the live artifacts
    inventions: Table[state.Invention]
    batches: Table[state.Batch]
    programs: Table[state.Program]
    code: Table[state.Instruction]
    notes: Table[state.Note]
    links: Table[state.Link]
    facts: Table[state.Entry]
    sectors: Table[state.Sector]

    # Derived from the above, or a record of it
    sources: Annotated[Array, "f4", 2]  # [field, cell]
    journal: state.Journal
    attempts: Table[state.Event]  # each agent's present or latest attempt
    nearby: Annotated[Array, "i4", 2]  # [agent, quarter]: the sectors that it mapped last
    events: Table[state.Event]
    series: Annotated[Array, "f8", 2]  # [tick mod length, service]: coverage

    # The same for every world
    rules: state.Rules
    field_rules: Table[state.FieldRule]
    disturbances: Table[state.DisturbanceRule]
    field_deltas: Annotated[Array, "f8", 2]  # [disturbance, field]
    falloff: Annotated[Array, "f8", 2]  # [disturbance, distance along one axis]
    daylight: Annotated[Array, "f4", 2]  # [tick, field]
    inland: Annotated[Array, "?", 1]  # [cell]: it has a neighbour to the west
    material_code: Annotated[Array, "i4", 2]
    material_sections: Annotated[Array, "i4", 2]
    material_constants: Annotated[Array, "f8", 1]

    # Working space, one for each thread
    bench: state.Bench
    plane: Annotated[Array, "f4", 1]
    visits: Table[state.Visit]
    frontier: Annotated[Array, "i4", 2]
    material_registers: Annotated[Array, "f8", 1]


class Member(NamedTuple):
    dtype: np.dtype[Any]
    ndim: int


def _member(hint: Any) -> Member:
    if isinstance(hint, type):
        return Member(dtype_of(hint), 0)
    if get_origin(hint) is Table:
        return Member(dtype_of(get_args(hint)[0]), 1)
    _, scalar, ndim = get_args(hint)
    return Member(np.dtype(scalar), ndim)


MEMBERS = {name: _member(hint) for name, hint in get_type_hints(World, include_extras=True).items()}
_SLOTS = 3  # an address and up to two extents

Worlds = Any
"""What kernels take in place of the tables. It is valid only while the tables that it was made from live."""


def address(tables: Mapping[str, Array], count: int) -> Worlds:
    """Index `tables` for `count` worlds. A table with a shorter first axis is shared by runs of worlds."""
    worlds = np.arange(count)
    directory = np.zeros((count, len(MEMBERS), _SLOTS), np.int64)
    for column, (name, member) in enumerate(MEMBERS.items()):
        table = tables[name]
        if (table.dtype, table.ndim) != (member.dtype, member.ndim + 1) or not table.flags.c_contiguous:
            raise TypeError(f"table {name} does not have its declared layout")
        directory[:, column, 0] = table.ctypes.data + worlds * len(table) // count * table.strides[0]
        directory[:, column, 1 : table.ndim] = table.shape[1:]
    if COMPILED:
        return directory
    return [
        SimpleNamespace(**{name: table[world * len(table) // count] for name, table in tables.items()})
        for world in range(count)
    ]


def world_at(worlds: Worlds, index: int) -> World:
    world: World = worlds[index]
    return world


class _WorldType(types.Type):  # type: ignore[misc]
    def __init__(self) -> None:
        super().__init__("World")


@register_model(_WorldType)
class _WorldModel(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, world_type: Any) -> None:
        super().__init__(manager, world_type, manager.lookup(types.CPointer(types.int64)).get_value_type())


@cache
def _numba_type(name: str) -> Any:
    element = numba.from_dtype(MEMBERS[name].dtype)
    return types.Array(element, MEMBERS[name].ndim, "C") if MEMBERS[name].ndim else element


@infer_getattr
class _WorldAttributes(AttributeTemplate):  # type: ignore[misc]
    key = _WorldType

    def generic_resolve(self, world_type: Any, name: str) -> Any:
        return _numba_type(name) if name in MEMBERS else None


@lower_getattr_generic(_WorldType)  # type: ignore[untyped-decorator]
def _load_member(context: Any, builder: Any, world_type: Any, directory: Any, name: str) -> Any:
    member, member_type = MEMBERS[name], _numba_type(name)
    first = list(MEMBERS).index(name) * _SLOTS
    start, *shape = (builder.load(cgutils.gep(builder, directory, first + k)) for k in range(member.ndim + 1))
    if not shape:
        return builder.inttoptr(start, context.get_value_type(member_type))
    array = context.make_array(member_type)(context, builder)
    itemsize = context.get_constant(types.intp, member.dtype.itemsize)
    strides = [builder.mul(extent, itemsize) for extent in shape[1:]] + [itemsize]
    data = builder.inttoptr(start, array.data.type)
    context.populate_array(array, data=data, shape=shape, strides=strides, itemsize=itemsize, meminfo=None)
    return array._getvalue()


@intrinsic  # type: ignore[untyped-decorator]
def _as_world(typing_context: Any, directory_type: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return context.make_array(directory_type)(context, builder, arguments[0]).data

    return _WorldType()(directory_type), generate


@overload(world_at, strict=False, jit_options={"_nrt": False})  # type: ignore[untyped-decorator]
def _world_at(worlds: Any, index: Any) -> Any:
    return lambda worlds, index: _as_world(worlds[index])
