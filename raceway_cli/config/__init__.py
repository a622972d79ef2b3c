"""YAML files as people save them, turned into checked, typed values."""
