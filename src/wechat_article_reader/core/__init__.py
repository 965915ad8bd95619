"""The hexagon: no network, disk, SQL or front-end framework."""
