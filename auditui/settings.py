"""auditui's own folders and the user's settings file."""

import os
import tempfile
from pathlib import Path
from typing import Annotated, Any, TypeVar

import msgspec
import platformdirs
import yaml
from msgspec import Meta, Struct, field

from auditui.model.answers import NeverTouch
from auditui.model.errors import AuditError
from auditui.model.levels import Level
from auditui.text.words import fill

T = TypeVar("T")
Amount = Annotated[float, Meta(ge=0)]
YAML_LOADER = getattr(yaml, "CSafeLoader", yaml.SafeLoader)
WORDING_FILE = Path(__file__).parent / "wording" / "en.yaml"


class Price(Struct, forbid_unknown_fields=True):
    """Dollars per million tokens. A cache price that is left out is the input price."""

    input: Amount
    output: Amount
    cache_read: Amount | None = None
    cache_write: Amount | None = None
    cache_write_1h: Amount | None = None


class Budget(Struct, forbid_unknown_fields=True):
    """Limits for one day."""

    warn_tokens: Amount | None = None
    critical_tokens: Amount | None = None
    warn_dollars: Amount | None = None
    critical_dollars: Amount | None = None

    def level(self, tokens: float, dollars: float | None) -> Level:
        if _is_over(tokens, self.critical_tokens) or _is_over(dollars, self.critical_dollars):
            return Level.CRITICAL
        if _is_over(tokens, self.warn_tokens) or _is_over(dollars, self.warn_dollars):
            return Level.WARN
        return Level.OK


def _is_over(spent: float | None, limit: float | None) -> bool:
    return spent is not None and limit is not None and spent > limit


class Question(Struct, forbid_unknown_fields=True):
    step: Annotated[int, Meta(ge=1, le=7)]
    ask: str


class Settings(Struct, forbid_unknown_fields=True):
    prices: dict[str, Price] = {}
    budget: Budget | None = None
    """For all spend together. Without one, unattended and attended work are judged apart."""
    job_budgets: dict[str, Budget] = {}
    limits: dict[str, dict[str, float]] = {}
    """Thresholds to override, by check id."""
    questions: list[Question] = []
    never_touch: NeverTouch = field(default_factory=NeverTouch)


def settings_file() -> Path:
    return platformdirs.user_config_path("auditui") / "settings.yaml"


def cache_folder() -> Path:
    return platformdirs.user_cache_path("auditui")


def data_folder() -> Path:
    return platformdirs.user_data_path("auditui")


def _file_error(name: str, path: Path, **values: object) -> AuditError:
    """`wording` is built on this module, so these few sentences are looked up without it."""
    sections = yaml.load(WORDING_FILE.read_text(encoding="utf-8"), YAML_LOADER)
    return AuditError(fill(sections["own-file"][name], path=path, **values))


def load_yaml(path: Path, shape: type[T]) -> T:
    """One of our own YAML files, validated."""
    try:
        data: Any = yaml.load(path.read_text(encoding="utf-8-sig"), YAML_LOADER)
        return msgspec.convert(data or {}, shape, strict=False)
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        raise _file_error("bad-line", path, line=line, problem=error.problem) from None
    except (OSError, ValueError, yaml.YAMLError, msgspec.ValidationError) as error:
        raise _file_error("invalid", path, problem=error) from None


class _Header(Struct):
    format: int


def load_record(path: Path, shape: type[T], newest: int, what: str) -> T:
    """One of our own JSON files, of any format up to `newest`."""
    try:
        text = path.read_text(encoding="utf-8-sig")
        version = msgspec.json.decode(text, type=_Header).format
        if version > newest:
            raise _file_error("too-new", path, version=version, newest=newest)
        return msgspec.json.decode(text, type=shape)
    except OSError as error:
        raise _file_error("unreadable", path, problem=error.strerror) from None
    except (ValueError, RecursionError) as error:
        raise _file_error("damaged", path, what=what, problem=error) from None


def load_settings() -> Settings:
    return load_yaml(settings_file(), Settings) if settings_file().exists() else Settings()


def write_atomically(path: Path, data: bytes, mode: int = 0o600) -> None:
    """Readers see the old file or the new one, whatever interrupts us. A symlink keeps pointing at it."""
    path = path.resolve()
    path.parent.mkdir(mode=0o700 if mode == 0o600 else 0o777, parents=True, exist_ok=True)
    handle, draft = tempfile.mkstemp(dir=path.parent, prefix=f".{path.name}.")
    try:
        with os.fdopen(handle, "wb") as out:
            out.write(data)
            out.flush()
            os.fsync(out.fileno())
        os.chmod(draft, mode)
        if path.exists() and hasattr(os, "geteuid") and os.geteuid() == 0:
            os.chown(draft, path.stat().st_uid, path.stat().st_gid)
        os.replace(draft, path)
    finally:
        Path(draft).unlink(missing_ok=True)
