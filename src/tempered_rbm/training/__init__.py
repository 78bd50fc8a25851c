"""`train`, its schedule and the preset `auto`."""
