@tool
class_name GhostrunHidingSpot
extends "inner/component.gd"
## Makes its parent, an Area2D or an Area3D, a hiding spot for bodies or for the player.

## Emitted when the player hides the body of [param guard] here.
signal body_hidden(guard: GhostrunGuard)

## Whether a body that is left here is safe from being found.
@export var hides_bodies := true
## Whether guards cannot see the player or the companion here.
@export var hides_the_player := false
## The maximum number of bodies. 0 means no limit.
@export_range(0, 10, 1, "or_greater") var capacity := 0

## The name of this spot among the map's areas. It is set when the scene is read.
var _area_name := ""


func _get_configuration_warnings() -> PackedStringArray:
	return (
		[] if body is Area2D or body is Area3D else ["Its parent must be an Area2D or an Area3D."]
	)
