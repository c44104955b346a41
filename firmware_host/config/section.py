"""What the host's own tables of the configuration have in common."""

from msgspec import Struct


class Section(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """`__post_init__` raises ValueError for a bad combination of settings."""
