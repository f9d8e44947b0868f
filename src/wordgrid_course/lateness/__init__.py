"""Due dates, extensions and late penalties: set in wordgrid.toml, stored in the gradebook."""

from .gradebook import apply_deadline
from .policy import Policy, read_policy

__all__ = ["Policy", "apply_deadline", "read_policy"]
