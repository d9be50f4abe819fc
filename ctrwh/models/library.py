"""Discovery of the built-in models and the user's own. Parses are cached, so most commands never import sqlglot."""

import os
from collections.abc import Iterator, Mapping
from contextlib import suppress
from functools import cache
from pathlib import Path

import msgspec

from ctrwh.core.errors import CtrwhError
from ctrwh.core.files import get_resource_directory, write_atomically
from ctrwh.core.hashing import compute_digest
from ctrwh.core.sql import quote_literal
from ctrwh.models.external_files import bind_files
from ctrwh.models.model import BUILT_IN_PREFIX, Model, TableSlot
from ctrwh.storage.project import Project

PACKAGE_CACHE_PATH = Path(__file__).with_name("__pycache__") / "models.json"
METHOD_UNION = "evaluation.model_predictions"  # The rows of each model with a `method:` line are added to this one.
METHOD_COLUMNS = {"week", "term", "predicted_ctr"}


class ParseCache(msgspec.Struct):
    parser_digest: str = ""
    models: dict[str, Model] = {}  # By file.


def read_models(project: Project, include_user_models: bool = True) -> dict[str, Model]:
    """Return the models, steps and macro files, by name."""
    models, user_directory = dict(_read_built_in_models(project)), project.root / "sql"
    if include_user_models and user_directory != get_resource_directory("sql"):
        user_models = _parse_directory(user_directory, "sql/", [project.builds_directory / "user-models.json"])
        _add_models(models, [bind_files(model, project.root) for model in user_models])
    if methods := [model for model in models.values() if model.method]:
        models[METHOD_UNION] = _append_methods(models[METHOD_UNION], methods)
    return models


_built_in_models: dict[str, Model] = {}


def _read_built_in_models(project: Project) -> dict[str, Model]:
    """The project holds the cache where the package's directory is read-only."""
    if not _built_in_models:
        cache_paths = [PACKAGE_CACHE_PATH, project.builds_directory / "built-in-models.json"]
        _built_in_models.update(
            _add_models({}, _parse_directory(get_resource_directory("sql"), BUILT_IN_PREFIX, cache_paths))
        )
    return _built_in_models


def _add_models(models: dict[str, Model], new_models: list[Model]) -> dict[str, Model]:
    for model in new_models:
        if model.name in models or model.name == "settings":
            other = models[model.name].file if model.name in models else "the table of settings"
            raise CtrwhError(f"{model.file}: the name {model.name} is taken by {other}. Rename the file.")
        models[model.name] = model
    return models


def _append_methods(union: Model, methods: list[Model]) -> Model:
    template = list(union.template)
    files_by_method: dict[str, str] = {}
    for model in methods:
        columns = {column.lower() for column in model.columns}
        if "*" not in columns and not columns >= METHOD_COLUMNS:
            raise CtrwhError(f"{model.file}: a method needs the columns week, term and predicted_ctr.")
        if files_by_method.setdefault(method := str(model.method), model.file) != model.file:
            raise CtrwhError(f"{model.file}: the method {method} is also in {files_by_method[method]}. Rename one.")
        select_list = f"{quote_literal(method)}, cast(week as date), term, cast(predicted_ctr as double)"
        template += [f" union all select {select_list} from ", TableSlot(model.name, " as method")]
    reads, digest = union.reads | {model.name: 1 for model in methods}, compute_digest(union.digest, files_by_method)
    return msgspec.structs.replace(union, template=template, reads=reads, digest=digest)


def _parse_directory(directory: Path, prefix: str, cache_paths: list[Path]) -> list[Model]:
    texts = {prefix + relative_path: text for relative_path, text in sorted(_read_sql_files(directory))}
    return parse_texts(texts, cache_paths)


def parse_texts(texts: Mapping[str, str], cache_paths: list[Path]) -> list[Model]:
    """Parse `texts`, by file name. All of `cache_paths` are read, and the first that is writable is updated."""
    cached_models = {file: model for path in cache_paths for file, model in _read_cache(path).items()} if texts else {}
    models, is_changed = {}, False
    for file, text in texts.items():
        if file in cached_models and cached_models[file].digest == compute_digest(text):
            models[file] = cached_models[file]
        else:
            from ctrwh.models.parser import parse_model

            models[file], is_changed = parse_model(file, text), True
    for path in cache_paths if is_changed else ():
        if path.parent == PACKAGE_CACHE_PATH.parent or path.parent.is_dir():
            with suppress(OSError):
                write_atomically(path, msgspec.json.encode(ParseCache(_compute_parser_digest(), models)))
                break
    return list(models.values())


def _read_sql_files(directory: Path) -> Iterator[tuple[str, str]]:
    for parent, _, names in directory.walk():
        prefix = str(parent).removeprefix(str(directory)).replace(os.sep, "/")
        for name in names:
            if name.endswith(".sql") and not name.startswith("."):
                try:
                    yield f"{prefix}/{name}".lstrip("/"), (parent / name).read_text(encoding="utf-8-sig")
                except UnicodeDecodeError:
                    raise CtrwhError(f"{parent / name} is not UTF-8 text. Save it as UTF-8.") from None


def _read_cache(path: Path) -> dict[str, Model]:
    with suppress(OSError, msgspec.DecodeError):
        parse_cache = msgspec.json.decode(path.read_bytes(), type=ParseCache)
        if parse_cache.parser_digest == _compute_parser_digest():
            return parse_cache.models
    return {}


@cache
def _compute_parser_digest() -> str:
    return compute_digest([path.read_text(encoding="utf-8") for path in sorted(Path(__file__).parent.glob("*.py"))])
