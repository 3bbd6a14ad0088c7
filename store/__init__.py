import sys

# sqlite-utils imports numpy and pandas if it can, for column types that Footnote has none of. With the
# local judge installed, that would double the time and memory that every command starts with.
_hidden = [name for name in ("numpy", "pandas") if name not in sys.modules]
sys.modules.update(dict.fromkeys(_hidden))  # type: ignore[arg-type]
try:
    import sqlite_utils  # noqa: F401
finally:
    for _name in _hidden:
        del sys.modules[_name]
