"""The parsed form of one SQL file."""

from typing import Literal

from msgspec import Struct

LINE_BREAK = "\0"  # Marks a line break between tokens, as opposed to one inside a string.
ALL_WEEKS = 10**6
BUILT_IN_PREFIX = "ctrwh/sql/"  # How messages name the directory of the built-in models.
INPUT_PREFIX = "inputs."  # The schema of the tables that a caller or a driver binds.
SOURCE_PREFIX = "stored."

Kind = Literal["table", "view", "inline", "source", "output", "step", "macros"]


class TableSlot(Struct, tag=True):
    name: str
    alias: str  # SQL that restores the table's name when a subquery replaces it. Empty if the query gives an alias.


class ParameterSlot(Struct, tag=True):
    name: str


class FileSlot(Struct, tag=True):
    path: str  # As the query writes it. It may be a glob.


class Model(Struct, omit_defaults=True):
    name: str  # With its schema, unless that is the default one. A step or macro file is named by its path.
    file: str
    digest: str  # Of the file's text.
    kind: Kind = "table"
    # From the header. docs/models.md and docs/development.md describe each line.
    description: str = ""
    grain: list[str] = []
    by_week: bool = False
    looks_back: dict[str, int] = {}
    when: str | None = None
    method: str | None = None
    driver: str | None = None
    steps: list[str] = []
    keeps: list[str] = []
    settled_by: list[str] = []
    owner: str | None = None  # For an output, the model whose driver writes it.
    inputs: dict[str, str] = {}  # The description of each `inputs.NAME`, by NAME.
    # From the query.
    reads: dict[str, int] = {}  # Each table, with the line that first names it.
    files: list[str] = []  # The paths that it reads with read_csv or the like.
    identifiers: set[str] = set()  # These include the settings and macros in use.
    columns: dict[str, str] = {}  # Each output column, with its comment.
    empty_query: str = ""  # A query for no rows with these columns.
    first_line: int = 1
    template: list[str | TableSlot | ParameterSlot | FileSlot] = []
    macros: dict[str, str] = {}  # In a macro file, each macro's definition.

    @property
    def is_built(self) -> bool:
        """Whether the warehouse holds a table or view of this name."""
        return self.kind in ("table", "view", "output")

    @property
    def is_built_in(self) -> bool:
        return self.file.startswith(BUILT_IN_PREFIX)

    @property
    def collection(self) -> str:
        """For a source, its collection under data/."""
        return self.name.removeprefix(SOURCE_PREFIX)
