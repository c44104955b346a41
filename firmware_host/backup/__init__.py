"""A table's configuration, journal and staff in one zip file, and back again on another Pi."""
