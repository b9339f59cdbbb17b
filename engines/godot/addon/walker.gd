@tool
class_name GhostrunWalker
extends "inner/part.gd"
## Walks its parent round the level's obstacles, and makes way for other walkers. Guards ignore it.

## It is at its target, or next to those who got there first.
signal arrived
## There is no way, and it is as near as it can get. It sets off again if one opens.
signal barred

## A second. At 0 that is 1.4 m, or 45 pixels in 2D.
@export_range(0.0, 10.0, 0.1, "or_greater") var speed := 0.0

var _crowd: _GhostrunNavigation
var _id := -1
var _stops: Array[Vector2] = []
var _is_sent := false
var _is_barred := false


func _physics_process(_delta: float) -> void:
	if not _is_in_a_running_level() or not _join():
		return
	Ground.walk(body, _crowd.get_place(_id))
	var state := _crowd.get_state(_id)
	if _is_sent and state == &"standing":
		_stops.pop_front()
		_is_sent = false
		if _stops.is_empty():
			arrived.emit()
	if not _is_sent and not _stops.is_empty():
		_crowd.send(_id, _stops[0], Ground.or_metres(speed, 1.4, body))
		_is_sent = true
	elif state == &"barred" and not _is_barred:
		barred.emit()
	_is_barred = state == &"barred"


func _exit_tree() -> void:
	if _id >= 0:
		_crowd.remove_walker(_id)
	_crowd = null
	_id = -1


## By the shortest way. It may be called in every frame, to follow something that moves.
func go_to(place: Variant) -> void:
	follow([Ground.flat(place)])


## To each of these places along the ground in turn, such as those of a social path.
func follow(places: PackedVector2Array) -> void:
	if Array(places) == _stops and not places.is_empty():
		return
	_stops.assign(places)
	_is_sent = false
	if _id >= 0 and places.is_empty():
		_crowd.halt(_id)


## Stops where it is.
func halt() -> void:
	follow([])


## Whether it still has somewhere to go.
func is_walking() -> bool:
	return not _stops.is_empty()


func _join() -> bool:
	var crowd := level._get_navigation()
	if crowd != null and crowd != _crowd:
		_crowd = crowd
		_id = crowd.add_walker(Ground.place_of(body), Ground.or_metres(speed, 1.4, body))
		_is_sent = false
	return crowd != null and _id >= 0
