"""Schedules and commands of jobs, parsed, and the system schedulers that hold them. Nothing here knows an agent."""
