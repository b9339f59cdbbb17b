@tool
extends Node
## What the nodes of a level share: each acts through its parent, which is a Node2D or a Node3D.

const Ground := preload("ground.gd")

## The node that this one moves or stands for.
var body: Node:
	get:
		return get_parent()

## The nearest level whose parent is above this node, or null.
var level: GhostrunLevel:
	get:
		if not is_instance_valid(level):
			level = GhostrunLevel.of(self)
		return level


func _get_configuration_warnings() -> PackedStringArray:
	return [] if Ground.has_a_place(body) else ["Its parent must be a Node2D or a Node3D."]


func _is_in_a_running_level() -> bool:
	return not Engine.is_editor_hint() and level != null and level.is_running()
