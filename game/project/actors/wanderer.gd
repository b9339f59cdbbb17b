class_name Wanderer
extends Townsfolk
## Someone who seeks the player's eye, or keeps out of it, by socially aware paths.

const THINKS_EVERY := 1.5
const TALKING_DISTANCE := 2.2
const SAFE_DISTANCE := 10.0
## Where one who avoids the player goes.
const HAUNTS: Array[Vector2] = [
	Vector2(1.5, -16.5),
	Vector2(8.0, -23.0),
	Vector2(18.0, -24.5),
	Vector2(22.5, -14.5),
	Vector2(32.0, -1.5),
	Vector2(1.5, -5.5),
]

var walker := GhostrunWalker.new()

var _seeks: bool
var _until_he_thinks := 0.0


func _init(yard: Place, who: String, coat: Color, seeks: bool) -> void:
	super(yard, who, coat)
	_seeks = seeks
	# So that the two never search in one frame.
	_until_he_thinks = 0.3 if seeks else 0.8
	walker.speed = 2.0
	add_child(walker)


func _physics_process(delta: float) -> void:
	_until_he_thinks -= delta
	var distance := position.distance_to(_yard.player.position)
	if distance < TALKING_DISTANCE:
		walker.halt()
	elif _until_he_thinks <= 0.0:
		_until_he_thinks = THINKS_EVERY
		if distance > 2.0 * TALKING_DISTANCE if _seeks else distance < SAFE_DISTANCE:
			_set_off()
	if not walker.is_walking():
		super(delta)


func _set_off() -> void:
	var at := Place.flat(_yard.player.position)
	var facing := Place.flat(-_yard.player.gaze().basis.z).normalized()
	var goal := at + facing * TALKING_DISTANCE if _seeks else _farthest_haunt(at)
	var reachable: PackedVector2Array = _yard.level.find_path(position, goal).points
	var him := {
		"at": at,
		"facing": facing,
		"wish_to_be_seen": 1.0 if _seeks else -1.0,
		"distance": TALKING_DISTANCE if _seeks else SAFE_DISTANCE,
	}
	walker.follow(_yard.level.find_social_path(position, reachable[-1], [him]).slice(1))


## Far from the player, and nearer to him than to the player.
func _farthest_haunt(player: Vector2) -> Vector2:
	var worth := func(haunt: Vector2) -> float:
		return haunt.distance_to(player) - 0.7 * haunt.distance_to(Place.flat(position))
	return HAUNTS.reduce(
		func(best: Vector2, it: Vector2) -> Vector2:
			return it if worth.call(it) > worth.call(best) else best
	)
