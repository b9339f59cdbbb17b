@tool
class_name GhostrunCompanion
extends "inner/part.gd"
## Makes its parent follow the player unseen. A level has one at most.

## To &"beside", &"following", &"taking_cover" or &"fleeing".
signal state_changed(state: StringName)

## While this is off he stands still, and nobody senses him. He goes on from where his parent is.
@export var is_active := true

## What he is about.
var state := &"beside"
## He crouches when the player does, or when he must.
var is_crouched := false

var _placed_in: RefCounted


func _physics_process(_delta: float) -> void:
	if not _is_in_a_running_level() or not is_active:
		_withdraw()
		return
	if _placed_in != level._run:
		jump_to(body.global_position)
	var status := level._run.get_companion()
	if not status.is_empty():
		Ground.walk(body, status.at)
		is_crouched = status.is_crouched
		if state != status.state:
			state = status.state
			state_changed.emit(state)


func _exit_tree() -> void:
	_withdraw()


## Puts him at the nearest place with room. He takes no stairs, so call it when the player has.
func jump_to(place: Variant) -> void:
	if _is_in_a_running_level():
		_placed_in = level._run
		_placed_in.place_companion(Ground.flat(place))


## The index of the enemy whom he had best strike, or -1. He is the last of the [param allies], and
## the player the first. Each fighter is a dictionary of "at", "attack" and "health".
func choose_target(allies: Array, enemies: Array) -> int:
	return _GhostrunRun.choose_target({"allies": allies, "enemies": enemies})


func _withdraw() -> void:
	if _placed_in != null:
		_placed_in.place_companion(null)
		_placed_in = null
