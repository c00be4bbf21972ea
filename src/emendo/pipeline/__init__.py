"""Pipeline expressions, and the stages that they name."""
