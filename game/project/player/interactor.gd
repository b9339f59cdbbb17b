class_name Interactor
extends Node
## Handles the "use" key. It performs the action that the level allows, such as a take-down, or else
## uses the person or the pickup in front of the player.

## The group of people and pickups. Each member has `prompt()` and `use()`.
const USABLE_GROUP := &"usable"
## How far away a usable node may be, in metres.
const REACH := 2.6
## A node is in front of the player if the cosine of its angle from the view is greater than this.
const MIN_FACING_COSINE := 0.75
## The prompt for each of the level's actions.
const ACTION_PROMPTS := {
	"takedown": "Pull its winding key",
	"hide": "Hide the body",
	"drop": "Put the body down",
	"lift": "Pick the body up",
}

var _location: Location


func _init(location: Location) -> void:
	_location = location


func _unhandled_input(event: InputEvent) -> void:
	if event.is_action_pressed("use") and _location.level.act().is_empty():
		var usable := _nearest_usable()
		if usable != null:
			usable.use()


## Returns what the "use" key would do, or an empty string.
func prompt() -> String:
	var action := _location.level.get_deed()
	if action.is_empty():
		var usable := _nearest_usable()
		return usable.prompt() if usable != null else ""
	if action.action == "use":
		return "%s %s" % [Style.sentence(action.verb), action.object]
	return ACTION_PROMPTS[action.action]


## Returns the nearest usable node in reach that is in front of the player or very close, or null.
func _nearest_usable() -> Node3D:
	var eye := _location.player.eye_transform()
	var ahead := Location.to_2d(-eye.basis.z).normalized()
	var nearest: Node3D = null
	var nearest_distance := REACH
	for usable: Node3D in get_tree().get_nodes_in_group(USABLE_GROUP):
		var offset := Location.to_2d(usable.global_position - eye.origin)
		if (
			offset.length() < nearest_distance
			and (offset.length() < 0.7 or offset.normalized().dot(ahead) > MIN_FACING_COSINE)
		):
			if _location.is_clear(eye.origin, usable.global_position + Vector3.UP * 1.2):
				nearest = usable
				nearest_distance = offset.length()
	return nearest
