@tool
class_name GhostrunHidingSpot
extends "inner/part.gd"
## Makes the shapes of its parent, an Area2D or an Area3D, a place to hide in.

## The player has put this guard's body in it.
signal body_hidden(guard: GhostrunGuard)

## Nobody finds a body in it.
@export var hides_bodies := true
## Nobody sees the player or his companion in it.
@export var hides_the_player := false
## The most bodies that it takes. At 0 there is no limit.
@export_range(0, 10, 1, "or_greater") var capacity := 0

## What the level's areas call it.
var _label := ""


func _get_configuration_warnings() -> PackedStringArray:
	return (
		[] if body is Area2D or body is Area3D else ["Its parent must be an Area2D or an Area3D."]
	)
