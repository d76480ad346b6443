"""Names for scenarios: short, different from each other, and free of anyone's address."""

import re
from collections import defaultdict

from auditui.text.mask import ELLIPSIS
from auditui.text.size import digest
from auditui.wording import say

_PROJECT_CHARS = 60
_DIGEST_CHARS = 6
_ADDRESS = re.compile(
    r"""
    [\w.+-]+@(?:[a-z\d-]+\.)+[a-z]{2,}\b(?![:/])  # mail, and the accounts of WhatsApp
    | \+\d[\d ().-]{5,}\d                         # a phone number with its country
    | (?<![\w-])\(?\d{3}\)?[ .-]\d{3}[ .-]\d{4}(?![\w-])
    | \b[a-z]{2}_[\da-f]{16,}\b                   # Feishu
    | (?<![\w/.-])-?\d{7,}(?![\w/-])              # a chat's number
    """,
    re.VERBOSE,
)


def without_addresses(text: str) -> str:
    """A digest takes the place of each, so that different texts stay different."""
    return _ADDRESS.sub(lambda address: digest(address[0])[:_DIGEST_CHARS], text)


def project_names(projects: set[str]) -> dict[str, str]:
    """A folder's own name. Where projects share it, that of the nearest folder above which differs comes first."""
    namesakes = defaultdict(list)
    for project in projects:
        namesakes[project.rpartition("/")[2]].append(project)
    names = {}
    for own_name, group in namesakes.items():
        if len(group) == 1:
            names[group[0]] = _short(own_name) or say("scenario.no-project")
        else:
            names |= _told_apart(group, [], level=1)
    return names


def _told_apart(projects: list[str], marks: list[str], level: int) -> dict[str, str]:
    """These projects agree in their last `level` folders. `marks` are those that set them apart from others."""
    by_folder = defaultdict(list)
    for project in projects:
        upward = project.split("/")[::-1]
        by_folder[upward[level] if level < len(upward) else None].append(project)
    names: dict[str, str] = {}
    for folder, group in by_folder.items():
        own_marks = marks
        if len(by_folder) > 1 and folder is not None:
            own_marks = [folder, *marks] if marks or level == 1 else [folder, ELLIPSIS]
        if len(group) > 1:
            names |= _told_apart(group, own_marks, level + 1)
        else:
            names[group[0]] = _short("/".join([*own_marks, group[0].rpartition("/")[2]]))
    return names


def _short(name: str) -> str:
    """A long name is cut in the middle, since folders that tools make differ at the end, in a date or a number."""
    if len(name) <= _PROJECT_CHARS:
        return name
    half = _PROJECT_CHARS // 2
    return name[: half - 1] + ELLIPSIS + name[-half:]
