@tool
class_name GhostrunGuard
extends "inner/part.gd"
## Makes its parent a guard, who starts where the parent stands and looks the way that it faces.
##
## Lengths are in the scene's pixels or metres. One that is left at 0 has the default that is given
## here in metres, of 32 pixels each in 2D. An intruder is &"player" or &"companion". A guard who is
## freed counts as down, and leaves no body. Colliders in his parent that stop the player are his
## body, which plans go round. They let the player through while he is down.

## To &"idle", &"patrol", &"suspicious", &"investigate", &"hunt", &"chase", &"attack", &"return"
## or &"down".
signal state_changed(state: StringName)
## His part in a hunt, such as &"flank".
signal duty_began(duty: StringName)
## He begins to sense someone.
signal glimpsed(intruder: StringName)
## His meter is full.
signal noticed(intruder: StringName)
## He strikes. The damage is yours to deal.
signal attacked(intruder: StringName)
## A noise that came from this place along the ground.
signal heard(place: Vector2)
## He comes upon this guard's body.
signal found_body(guard: GhostrunGuard)
## He calls to those in earshot.
signal called_backup

const Colliders := preload("inner/colliders.gd")

## The full angle of his cone.
@export_range(0.0, 360.0, 1.0, "degrees") var fov := 80.0
## The length of his cone. The default is 6.5 m.
@export_range(0.0, 100.0, 0.1, "or_greater") var sight_range := 0.0
## On patrol, a second. The default is 1.4 m.
@export_range(0.0, 10.0, 0.1, "or_greater") var speed := 0.0
## Degrees a second.
@export_range(1.0, 720.0, 1.0) var turn_speed := 120.0
## A Path2D or Path3D, a node whose children are his stops, or one stop. He walks straight from each
## to the next, and from the last back to his post.
@export var route: Node
## With no route, he turns this far to each side.
@export_range(0.0, 180.0, 1.0, "degrees") var sweep := 0.0
## How long he stands at each stop, or at each end of his sweep.
@export_range(0.0, 20.0, 0.1, "or_greater", "suffix:s") var wait := 1.0
## He cannot be taken down and hears nothing, as a camera.
@export var invulnerable := false
## A factor on his speed in a hunt or a chase.
@export_range(0.1, 4.0, 0.05) var pace := 1.0:
	set(value):
		pace = value
		if index >= 0:
			level._run.set_pace(index, pace)
## Further keys of a guard in the level format. A vector is a place in the scene.
@export var extra := {}

## What plans and messages call him. In a scene it is his parent's name.
var id := ""
## His place in the level's guards, once that runs.
var index := -1
## His state of mind.
var state := &"idle"
## From 0 to 1. At 1 he has noticed someone.
var meter := 0.0

var _pose := Vector3.INF
var _colliders := Colliders.new()


func _ready() -> void:
	if index < 0 and _is_in_a_running_level():
		push_warning("ghostrun: %s is no guard until the level starts again" % body.name)


func _notification(what: int) -> void:
	if what == NOTIFICATION_PREDELETE and index >= 0 and level != null:
		level._remove(index)


## By whatever means the game has. For the level's own rule, see [method GhostrunLevel.act].
func take_down() -> void:
	if index >= 0 and _is_in_a_running_level():
		level._run.fell(index)
		_become(&"down")


func _definition() -> Dictionary:
	var facing := -rad_to_deg(Ground.facing_of(body).angle())
	var definition := {
		"id": id,
		"at": Ground.place_of(body),
		"facing": facing,
		"fov": fov,
		"range": Ground.or_metres(sight_range, 6.5, body),
		"speed": Ground.or_metres(speed, 1.4, body),
		"turn_speed": turn_speed,
		"invulnerable": invulnerable,
		"patrol": _patrol(facing),
	}
	definition.merge(extra, true)
	return definition


func _patrol(facing: float) -> Array[Dictionary]:
	var steps: Array[Dictionary] = []
	var stops := _stops()
	for stop: Variant in stops:
		steps.append_array([{"move": stop}, {"wait": wait}])
	if not stops.is_empty():
		steps.append_array([{"move": Ground.place_of(body)}, {"face": facing}, {"wait": wait}])
	elif sweep > 0.0:
		steps.append_array([{"turn": sweep}, {"wait": wait}, {"turn": -2.0 * sweep}])
		steps.append_array([{"wait": wait}, {"turn": sweep}])
	return steps


func _stops() -> Array:
	if route is Path2D or route is Path3D:
		var points := range(route.curve.point_count if route.curve != null else 0)
		return points.map(
			func(it: int) -> Variant: return route.to_global(route.curve.get_point_position(it))
		)
	var nodes: Array = route.get_children() if route != null else []
	var stops := (nodes if not nodes.is_empty() else [route]).filter(Ground.has_a_place)
	return stops.map(func(it: Node) -> Variant: return it.global_position)


func _enlist(in_level: GhostrunLevel, place: int, told: Dictionary) -> void:
	level = in_level
	index = place
	id = told.id
	invulnerable = told.invulnerable
	state = level._run.get_state(index)
	level._run.set_pace(index, pace)
	_pose = Vector3.INF


func _discharge() -> void:
	index = -1
	_colliders.restore()


func _stand(at: Vector2, angle: float, reading: float) -> void:
	meter = reading
	if _pose != Vector3(at.x, at.y, angle):
		_pose = Vector3(at.x, at.y, angle)
		Ground.move(body, at)
		Ground.turn(body, angle)


func _become(next: StringName) -> void:
	if state != next and state != &"down":
		state = next
		if state == &"down":
			_colliders.let_through(body, level.player)
		state_changed.emit(state)


func _hear_of(kind: String, detail: Variant) -> void:
	match kind if state != &"down" else "":
		"became":
			_become(detail)
		"began":
			duty_began.emit(detail)
		"found_body":
			found_body.emit(level.guards[detail])
		"called_backup":
			called_backup.emit()
		"glimpsed", "noticed", "attacked", "heard":
			emit_signal(kind, detail)
