@tool
extends Node
## The base class of the nodes that belong to a level: guards, the companion, walkers, noises and
## hiding spots. Each acts through its parent, which is a Node2D or a Node3D.

const FloorPlane := preload("floor_plane.gd")

## The parent, which this node moves or represents.
var body: Node:
	get:
		return get_parent()

## The level that this node belongs to, or null. See [method GhostrunLevel.of].
var level: GhostrunLevel:
	get:
		if not is_instance_valid(level):
			level = GhostrunLevel.of(self)
		return level


func _get_configuration_warnings() -> PackedStringArray:
	return [] if FloorPlane.is_spatial(body) else ["Its parent must be a Node2D or a Node3D."]


func _is_in_a_running_level() -> bool:
	return not Engine.is_editor_hint() and level != null and level.is_running()
