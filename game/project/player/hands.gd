class_name Hands
extends Node
## What the "use" key does: the level's deed at hand, or else a person or a thing in front of him.

## Each member has `prompt()` and `use()`.
const USABLE := &"usable"
const REACH := 2.6
## The cosine of the widest angle at which a thing is in front of him.
const AHEAD := 0.75
const WORDS := {
	"takedown": "Pull its winding key",
	"hide": "Hide the body",
	"drop": "Put the body down",
	"lift": "Pick the body up",
}

var _place: Place


func _init(place: Place) -> void:
	_place = place


func _unhandled_input(event: InputEvent) -> void:
	if event.is_action_pressed("use") and _place.level.act().is_empty():
		var thing := _thing_at_hand()
		if thing != null:
			thing.use()


func prompt() -> String:
	var deed := _place.level.get_deed()
	if deed.is_empty():
		var thing := _thing_at_hand()
		return thing.prompt() if thing != null else ""
	if deed.action == "use":
		return "%s %s" % [Style.sentence(deed.verb), deed.object]
	return WORDS[deed.action]


func _thing_at_hand() -> Node3D:
	var gaze := _place.player.gaze()
	var ahead := Place.flat(-gaze.basis.z).normalized()
	var nearest: Node3D = null
	var least := REACH
	for thing: Node3D in get_tree().get_nodes_in_group(USABLE):
		var way := Place.flat(thing.global_position - gaze.origin)
		if way.length() < least and (way.length() < 0.7 or way.normalized().dot(ahead) > AHEAD):
			if _place.is_clear(gaze.origin, thing.global_position + Vector3.UP * 1.2):
				nearest = thing
				least = way.length()
	return nearest
