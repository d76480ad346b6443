"""From findings to an ordered plan, and from the plan to changed files and back."""
