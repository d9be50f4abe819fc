"""Storing and withdrawing files."""

from collections.abc import Mapping, Sequence
from datetime import date
from os import PathLike
from typing import TYPE_CHECKING

from ctrwh.api.base import ProjectHandle

if TYPE_CHECKING:
    from ctrwh.loading import LoadResult


class LoadingMethods(ProjectHandle):
    def load(
        self,
        *files: object,
        source: str | None = None,
        map: Mapping[str, str] | None = None,
        keep: str | Sequence[str] = (),
        currency: str | None = None,
        replace: bool = False,
        add: bool = False,
        accept: bool = False,
        layout: str | None = None,
        sheet: str | None = None,
        encoding: str | None = None,
        dates: str | None = None,
        decimal: str | None = None,
        period: tuple[date | str, date | str] | None = None,
        revive: bool = True,
        keep_going: bool = False,
    ) -> "list[LoadResult]":
        """Store files, in order of period end and then of name, and return what was understood of each.

        Each of `files` is a path, a glob, a list of those, a polars or pandas frame, an Arrow table or a DuckDB
        relation. A file's source is `source`, else its subdirectory of inbox/, else its platform, else `default`.
        Bytes that are already loaded change nothing; with `revive=False`, nor do bytes that were unloaded.

        A refused file raises `CtrwhError` and nothing is stored, unless `keep_going` is set: then its result has the
        status `refused`, and the others are stored. The other arguments are the options of `ctrwh load`.
        """
        from ctrwh.loading import load_files

        return load_files(
            self.project,
            *files,
            source=source,
            map=map,
            keep=keep,
            currency=currency,
            replace=replace,
            add=add,
            accept=accept,
            layout=layout,
            sheet=sheet,
            encoding=encoding,
            dates=dates,
            decimal=decimal,
            period=period,
            revive=revive,
            keep_going=keep_going,
        )

    def unload(self, which: int | str | PathLike[str]) -> "LoadResult":
        """Withdraw a load, named by its id, its path or its file name. The rows that it replaced are in use again."""
        from ctrwh.loading import unload_file

        return unload_file(self.project, which)
