"""YAML files as people save them, turned into checked, typed values.

The reader forgives whatever has only one meaning:

- UTF-8 with or without a BOM, UTF-16 and UTF-32, with any line ends.
- Trailing and no-break spaces, a leading `---`, and a Markdown fence around the file.
- Anchors, `<<` merges, and JSON.
- `500`, `"500"`, `500.0` and `5e2` for a whole number. `010` is ten.
- `true`, `yes`, `on`, `y` and `1` for a switch, and their opposites.

It refuses what it would have to guess at: an unknown or repeated key, a tab in the indentation, or
a number such as `1.000`.
"""
