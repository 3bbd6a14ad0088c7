"""The playbooks that a run can follow."""

from engine.playbooks.library import library, users_folder

__all__ = ["library", "users_folder"]
