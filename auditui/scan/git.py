"""What git makes of a file. The repository is read directly, since running git would also run its configured hooks."""

from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from auditui.scan.disk import Disk


class GitStatus(NamedTuple):
    is_tracked: bool = False
    """Also when the repository cannot be read, as that is the cautious answer."""
    is_ignored: bool = False
    repository: Path | None = None
    name_inside: str = ""


def _repository(disk: Disk, path: Path) -> Path | None:
    for folder in path.parents:
        if disk.confined and not folder.is_relative_to(disk.folder):
            return None
        if (folder / ".git").exists():
            return folder
    return None


@lru_cache(maxsize=64)
def _tracked(index_file: str, _modified: int) -> frozenset[bytes]:
    from dulwich.index import Index

    return frozenset(Index(index_file).paths())


def status(disk: Disk, name: str) -> GitStatus:
    """For the real file behind a link. The file need not exist."""
    path = disk.path(name)
    real = path.resolve() if path else None
    repository = _repository(disk, real) if real else None
    if real is None or repository is None:
        return GitStatus()
    from dulwich.ignore import IgnoreFilterManager
    from dulwich.repo import Repo

    inside = real.relative_to(repository).as_posix()
    try:
        with Repo(str(repository)) as repo:
            index = Path(repo.index_path())
            is_tracked = index.exists() and inside.encode() in _tracked(str(index), index.stat().st_mtime_ns)
            is_ignored = not is_tracked and bool(IgnoreFilterManager.from_repo(repo).is_ignored(inside))
    except Exception:  # the library's errors share no class
        return GitStatus(is_tracked=True, repository=repository, name_inside=inside)
    return GitStatus(is_tracked, is_ignored, repository, inside)
