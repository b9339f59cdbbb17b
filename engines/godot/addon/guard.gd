@tool
class_name GhostrunGuard
extends "inner/component.gd"
## Makes its parent a guard. The parent's position and direction are the guard's starting pose.
##
## Lengths are in the scene's units: pixels in 2D and metres in 3D. A length left at 0 takes its
## default, which is given here in metres. In 2D a metre is 32 pixels. The "intruder" of a signal is
## &"player" or &"companion".
##
## The parent's colliders that block the player are the guard's body, and plans go around them. They
## let the player through while the guard is down. A guard whose node is freed counts as down, and
## leaves no body to be found.

## Emitted when [member state] changes.
signal state_changed(state: StringName)
## Emitted when the guard takes on a task in a hunt, such as &"flank".
signal duty_began(duty: StringName)
## Emitted when the guard starts to sense an intruder.
signal glimpsed(intruder: StringName)
## Emitted when the guard's [member meter] becomes full.
signal noticed(intruder: StringName)
## Emitted when the guard attacks. Your game deals the damage.
signal attacked(intruder: StringName)
## Emitted when the guard hears a noise. [param place] is the noise's position on the floor plane.
signal heard(place: Vector2)
## Emitted when this guard finds the body of another [param guard].
signal found_body(guard: GhostrunGuard)
## Emitted when the guard calls the other guards in earshot for help.
signal called_backup

const Colliders := preload("inner/colliders.gd")

## The full angle of the vision cone, from edge to edge.
@export_range(0.0, 360.0, 1.0, "degrees") var fov := 80.0
## The length of the vision cone. The default is 6.5 m.
@export_range(0.0, 100.0, 0.1, "or_greater") var sight_range := 0.0
## The walking speed on patrol, in scene units per second. The default is 1.4 m/s.
@export_range(0.0, 10.0, 0.1, "or_greater") var speed := 0.0
## How fast the guard turns, in degrees per second.
@export_range(1.0, 720.0, 1.0) var turn_speed := 120.0
## The patrol route: a Path2D or Path3D, a node whose children are the waypoints, or a single
## waypoint. The guard walks straight from each waypoint to the next, and from the last one back to
## the starting position.
@export var route: Node
## How far a guard with no route turns to each side.
@export_range(0.0, 180.0, 1.0, "degrees") var sweep := 0.0
## How long the guard waits at each waypoint, or at each end of the sweep.
@export_range(0.0, 20.0, 0.1, "or_greater", "suffix:s") var wait := 1.0
## An invulnerable guard, such as a camera, cannot be taken down and hears nothing.
@export var invulnerable := false
## A multiplier on the guard's speed during a hunt or a chase.
@export_range(0.1, 4.0, 0.05) var pace := 1.0:
	set(value):
		pace = value
		if index >= 0:
			level._run.set_pace(index, pace)
## More keys for this guard, as in the level format. A vector is a position in the scene.
@export var extra := {}

## The guard's name in plans and messages. For a guard in a scene, this is the parent's name.
var id := ""
## The guard's index in [member GhostrunLevel.guards], or -1 while the guard is not running.
var index := -1
## What the guard is doing: &"idle", &"patrol", &"suspicious", &"investigate", &"hunt", &"chase",
## &"attack", &"return" or &"down".
var state := &"idle"
## The detection meter, from 0 to 1. At 1 the guard has noticed an intruder.
var meter := 0.0

## The position (x, y) and angle (z) last given to the parent. An unchanged pose is not set again.
var _last_pose := Vector3.INF
var _colliders := Colliders.new()


func _ready() -> void:
	if index < 0 and _is_in_a_running_level():
		push_warning("ghostrun: %s is no guard until the level starts again" % body.name)


func _notification(what: int) -> void:
	if what == NOTIFICATION_PREDELETE and index >= 0 and level != null:
		level._remove_guard(index)


## Takes the guard down unconditionally, for example after a shot. For a take-down that follows the
## level's rules, use [method GhostrunLevel.act].
func take_down() -> void:
	if index >= 0 and _is_in_a_running_level():
		level._run.fell(index)
		_set_state(&"down")


## Returns this guard as an entry of "guards" in the level format.
func _definition() -> Dictionary:
	# The level format's y axis is the opposite of the scene's, so angles change sign.
	var facing := -rad_to_deg(FloorPlane.facing_of(body).angle())
	var definition := {
		"id": id,
		"at": FloorPlane.position_of(body),
		"facing": facing,
		"fov": fov,
		"range": FloorPlane.length_or_default(sight_range, 6.5, body),
		"speed": FloorPlane.length_or_default(speed, 1.4, body),
		"turn_speed": turn_speed,
		"invulnerable": invulnerable,
		"patrol": _patrol_steps(facing),
	}
	definition.merge(extra, true)
	return definition


## Returns the guard's patrol as steps of the level format. [param facing] is the starting direction
## in degrees, which the guard takes again at the end of each lap.
func _patrol_steps(facing: float) -> Array[Dictionary]:
	var steps: Array[Dictionary] = []
	var waypoints := _waypoints()
	for waypoint: Variant in waypoints:
		steps.append_array([{"move": waypoint}, {"wait": wait}])
	if not waypoints.is_empty():
		steps.append_array(
			[{"move": FloorPlane.position_of(body)}, {"face": facing}, {"wait": wait}]
		)
	elif sweep > 0.0:
		steps.append_array([{"turn": sweep}, {"wait": wait}, {"turn": -2.0 * sweep}])
		steps.append_array([{"wait": wait}, {"turn": sweep}])
	return steps


## Returns the waypoints of [member route], as global Vector2 or Vector3 positions.
func _waypoints() -> Array:
	if route is Path2D or route is Path3D:
		var indices := range(route.curve.point_count if route.curve != null else 0)
		return indices.map(
			func(i: int) -> Variant: return route.to_global(route.curve.get_point_position(i))
		)
	var nodes: Array = route.get_children() if route != null else []
	var waypoints := (nodes if not nodes.is_empty() else [route]).filter(FloorPlane.is_spatial)
	return waypoints.map(func(node: Node) -> Variant: return node.global_position)


## Binds this node to a guard of a level that is starting. [param info] is that guard's entry in
## GhostrunMap.get_guards().
func _attach(in_level: GhostrunLevel, guard_index: int, info: Dictionary) -> void:
	level = in_level
	index = guard_index
	id = info.id
	invulnerable = info.invulnerable
	state = level._run.get_state(index)
	level._run.set_pace(index, pace)
	_last_pose = Vector3.INF


## Unbinds this node from a level that is stopping.
func _detach() -> void:
	index = -1
	_colliders.restore()


## Applies the simulation's position, angle (in radians) and meter to the parent.
func _set_pose(at: Vector2, angle: float, meter_value: float) -> void:
	meter = meter_value
	if _last_pose != Vector3(at.x, at.y, angle):
		_last_pose = Vector3(at.x, at.y, angle)
		FloorPlane.move(body, at)
		FloorPlane.turn(body, angle)


## Changes the state and emits the signal. A guard who is down stays down.
func _set_state(next: StringName) -> void:
	if state != next and state != &"down":
		state = next
		if state == &"down":
			_colliders.let_through(body, level.player)
		state_changed.emit(state)


## Turns an event of the simulation into a signal. A guard who is down emits nothing.
func _handle_event(kind: String, detail: Variant) -> void:
	match kind if state != &"down" else "":
		"became":
			_set_state(detail)
		"began":
			duty_began.emit(detail)
		"found_body":
			found_body.emit(level.guards[detail])
		"called_backup":
			called_backup.emit()
		"glimpsed", "noticed", "attacked", "heard":
			emit_signal(kind, detail)
