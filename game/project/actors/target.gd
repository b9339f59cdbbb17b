class_name Target
extends Area3D
## A target on the practice range. It falls over when it is hit, and then stands up again.

## The height of the target's centre, in metres.
const HEIGHT := 1.4

var _yard: Location
var _model := Models.target()
var _is_up := true


func _init(yard: Location) -> void:
	_yard = yard
	collision_layer = Weapons.HITTABLE_LAYER
	monitoring = false
	add_to_group(Location.HITTABLE_GROUP)
	var collider := CollisionShape3D.new()
	collider.shape = SphereShape3D.new()
	collider.shape.radius = 0.42
	add_child(collider)
	rotation.y = PI
	_model.position.y = -HEIGHT
	add_child(_model)


func take_hit(_weapon: String) -> void:
	if _is_up:
		_is_up = false
		_yard.main.sounds.play("clink")
		_yard.main.rules.hit_a_target()
		var tween := create_tween().set_process_mode(Tween.TWEEN_PROCESS_PHYSICS)
		tween.tween_property(_model, "rotation:x", 1.4, 0.15)
		tween.tween_property(_model, "rotation:x", 0.0, 0.4).set_delay(1.5)
		tween.tween_callback(func() -> void: _is_up = true)
