class_name Pickup
extends Node3D
## A box of rounds, or a golden cog.

var kind := ""

var _place: Place


func _init(place: Place, its_kind: String) -> void:
	_place = place
	kind = its_kind
	add_to_group(Hands.USABLE)
	add_child(Models.cog() if kind == "cog" else Models.ammunition())


func _ready() -> void:
	set_physics_process(kind == "cog")


func _physics_process(delta: float) -> void:
	rotate_y(1.5 * delta)


func prompt() -> String:
	return "Take the golden cog" if kind == "cog" else "Take the ammunition"


func use() -> void:
	if _place.main.rules.pick_up(kind):
		_place.main.sounds.play("chime")
		remove_from_group(Hands.USABLE)
		queue_free()
