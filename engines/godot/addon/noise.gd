@tool
class_name GhostrunNoise
extends "inner/part.gd"
## Makes a noise where its parent is. A check does not count on it.

## It has been made.
signal sounded

## How far it carries, round the walls. At 0 that is 8 m, or 256 pixels in 2D.
@export_range(0.0, 100.0, 0.1, "or_greater") var earshot := 0.0


## Guards in earshot come to look.
func sound() -> void:
	if _is_in_a_running_level():
		level.make_noise(body.global_position, Ground.or_metres(earshot, 8.0, body))
		sounded.emit()
