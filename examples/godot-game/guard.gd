extends Node2D
## A guard who walks to the end of an aisle and back, and looks from side to side at each end.
##
## The route and the range of sight are worked out when the game starts, so no file holds them.

signal spotted(player: Node2D)

const WALK_SPEED := 70.0
const TURN_SPEED := 4.0
const LOOK_TIME := 2.0

@export var aisle_length := 200.0
@export var alertness := 1.0

var view_angle := 70.0
var view_range := 0.0

var _ends: Array[Vector2] = []
var _next := 1
var _time_looked := LOOK_TIME
var _arrival_rotation := 0.0


func _ready() -> void:
	view_range = 130.0 * alertness
	_ends = [position, position + transform.x * aisle_length]


func _physics_process(delta: float) -> void:
	if _time_looked < LOOK_TIME:
		_time_looked += delta
		rotation = _arrival_rotation + 0.6 * sin(TAU * _time_looked / LOOK_TIME)
	else:
		_walk(delta)
	var player: Node2D = get_tree().get_first_node_in_group("player")
	if _sees(player.global_position):
		spotted.emit(player)


func _walk(delta: float) -> void:
	var target := _ends[_next]
	rotation = rotate_toward(rotation, position.angle_to_point(target), TURN_SPEED * delta)
	position = position.move_toward(target, WALK_SPEED * delta)
	if position == target:
		_next = 1 - _next
		_time_looked = 0.0
		_arrival_rotation = rotation


func _sees(point: Vector2) -> bool:
	var is_in_cone := absf(get_angle_to(point)) <= deg_to_rad(view_angle / 2.0)
	if not is_in_cone or global_position.distance_to(point) > view_range:
		return false
	var ray := PhysicsRayQueryParameters2D.create(global_position, point, 1)
	return get_world_2d().direct_space_state.intersect_ray(ray).is_empty()
