class_name Wanderer
extends Townsfolk
## A person in the yard who walks about, either seeking or avoiding the player's view. The routes
## come from GhostrunLevel.find_social_path().

## Seconds between path searches.
const REPLAN_INTERVAL := 1.5
## The wanderer stops when the player is this close, in metres.
const TALKING_DISTANCE := 2.2
## A wanderer who avoids the player walks away when the player is this close, in metres.
const SAFE_DISTANCE := 10.0
## The spots to which a wanderer who avoids the player can go.
const RETREATS: Array[Vector2] = [
	Vector2(1.5, -16.5),
	Vector2(8.0, -23.0),
	Vector2(18.0, -24.5),
	Vector2(22.5, -14.5),
	Vector2(32.0, -1.5),
	Vector2(1.5, -5.5),
]

var walker := GhostrunWalker.new()

## True to seek the player's view, and false to avoid it.
var _seeks_player: bool
var _time_to_replan := 0.0


func _init(yard: Location, person_name: String, coat: Color, seeks_player: bool) -> void:
	super(yard, person_name, coat)
	_seeks_player = seeks_player
	# Stagger the two wanderers, so that they never search in the same frame.
	_time_to_replan = 0.3 if seeks_player else 0.8
	walker.speed = 2.0
	add_child(walker)


func _physics_process(delta: float) -> void:
	_time_to_replan -= delta
	var distance := position.distance_to(_yard.player.position)
	if distance < TALKING_DISTANCE:
		walker.halt()
	elif _time_to_replan <= 0.0:
		_time_to_replan = REPLAN_INTERVAL
		var should_move := (
			distance > 2.0 * TALKING_DISTANCE if _seeks_player else distance < SAFE_DISTANCE
		)
		if should_move:
			_plan_path()
	if not walker.is_walking():
		super(delta)


## Starts walking to a spot in front of the player, or else to a retreat.
func _plan_path() -> void:
	var player_at := Location.to_2d(_yard.player.position)
	var facing := Location.to_2d(-_yard.player.eye_transform().basis.z).normalized()
	var goal := player_at + facing * TALKING_DISTANCE if _seeks_player else _best_retreat(player_at)
	# The goal may be inside a wall. The shortest path ends at the nearest point that is not.
	var reachable: PackedVector2Array = _yard.level.find_path(position, goal).points
	var observer := {
		"at": player_at,
		"facing": facing,
		"wish_to_be_seen": 1.0 if _seeks_player else -1.0,
		"distance": TALKING_DISTANCE if _seeks_player else SAFE_DISTANCE,
	}
	walker.follow(_yard.level.find_social_path(position, reachable[-1], [observer]).slice(1))


## Returns the retreat that best combines being far from the player with being near this wanderer.
func _best_retreat(player: Vector2) -> Vector2:
	var score := func(retreat: Vector2) -> float:
		return retreat.distance_to(player) - 0.7 * retreat.distance_to(Location.to_2d(position))
	return RETREATS.reduce(
		func(best: Vector2, retreat: Vector2) -> Vector2:
			return retreat if score.call(retreat) > score.call(best) else best
	)
