@tool
class_name GhostrunCompanion
extends "inner/component.gd"
## Makes its parent a companion, who follows the player and keeps out of the guards' sight. A level
## has at most one.

## Emitted when [member state] changes.
signal state_changed(state: StringName)

## While this is off, the companion stands still and no guard senses the companion. When it is
## turned on again, the companion continues from the parent's position.
@export var is_active := true

## What the companion is doing: &"beside", &"following", &"taking_cover" or &"fleeing".
var state := &"beside"
## Whether the companion is crouching, either to match the player or to stay unseen.
var is_crouched := false

## The native simulation that holds this companion, or null. Each restart of the level makes a new
## simulation, which the companion must join again.
var _joined_run: RefCounted


func _physics_process(_delta: float) -> void:
	if not _is_in_a_running_level() or not is_active:
		_leave_run()
		return
	if _joined_run != level._run:
		jump_to(body.global_position)
	var status := level._run.get_companion()
	if not status.is_empty():
		FloorPlane.walk(body, status.at)
		is_crouched = status.is_crouched
		if state != status.state:
			state = status.state
			state_changed.emit(state)


func _exit_tree() -> void:
	_leave_run()


## Teleports the companion to the nearest free position to [param place]. The companion cannot take
## stairs or other passages, so call this after the player has taken one.
func jump_to(place: Variant) -> void:
	if _is_in_a_running_level():
		_joined_run = level._run
		_joined_run.place_companion(FloorPlane.project(place))


## Returns the index of the enemy that the companion should attack, or -1 if there is none. The
## player is the first of the [param allies] and the companion is the last. Each ally and each enemy
## is a dictionary with "at", "attack" and "health".
func choose_target(allies: Array, enemies: Array) -> int:
	return _GhostrunRun.choose_target({"allies": allies, "enemies": enemies})


## Removes the companion from the simulation, so that guards cannot sense the companion.
func _leave_run() -> void:
	if _joined_run != null:
		_joined_run.place_companion(null)
		_joined_run = null
