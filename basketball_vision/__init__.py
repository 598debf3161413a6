"""Ball, hoops and baskets from one ordinary camera."""

from pkgutil import extend_path

# colcon generates `msg` and `srv` in its own tree; this lets a source checkout find them.
__path__ = extend_path(__path__, __name__)
