@tool
class_name GhostrunNoise
extends "inner/component.gd"
## Makes a noise at its parent's position. The stealth check does not use this noise in its plans.

## Emitted after the noise has been made.
signal sounded

## How far the noise carries, measured around the walls. 0 means 8 m, or 256 pixels in 2D.
@export_range(0.0, 100.0, 0.1, "or_greater") var earshot := 0.0


## Makes the noise. Guards in earshot come to investigate.
func sound() -> void:
	if _is_in_a_running_level():
		level.make_noise(body.global_position, FloorPlane.length_or_default(earshot, 8.0, body))
		sounded.emit()
