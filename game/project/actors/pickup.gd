class_name Pickup
extends Node3D
## Something that the player can pick up: a box of ammunition or a golden cog.

## "ammunition" or "cog".
var kind := ""

var _location: Location


func _init(location: Location, pickup_kind: String) -> void:
	_location = location
	kind = pickup_kind
	add_to_group(Interactor.USABLE_GROUP)
	add_child(Models.cog() if kind == "cog" else Models.ammunition())


func _ready() -> void:
	set_physics_process(kind == "cog")


func _physics_process(delta: float) -> void:
	rotate_y(1.5 * delta)


func prompt() -> String:
	return "Take the golden cog" if kind == "cog" else "Take the ammunition"


func use() -> void:
	if _location.main.rules.pick_up(kind):
		_location.main.sounds.play("chime")
		remove_from_group(Interactor.USABLE_GROUP)
		queue_free()
