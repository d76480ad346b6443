"""Lets widgets reach the wizard with its own type."""

from typing import TYPE_CHECKING, cast

from textual.dom import DOMNode

if TYPE_CHECKING:
    from auditui.tui.app import Wizard


def host_of(node: DOMNode) -> "Wizard":
    return cast("Wizard", node.app)
