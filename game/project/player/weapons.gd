class_name Weapons
extends Node3D
## Carries out the player's strokes in the world, and shows what is in his hands.

## The physics layer of all that has `suffer(weapon)`.
const HITTABLE := 4
const RANGE := 120.0
const THROW_SPEED := 11.0
## The cosine of half the arc of a slash.
const KNIFE_ARC := 0.5

var _place: Place
var _model := HeldModel.new()


func _init(place: Place) -> void:
	_place = place
	add_child(_model)


func _process(delta: float) -> void:
	_model.pose(_place.player.state, _place.level.carried != null, delta)


func carry_out(stroke: Dictionary) -> void:
	var gaze := _place.player.gaze()
	_place.main.sounds.play("throw" if stroke.kind in ["grenade", "bolt"] else stroke.kind)
	match stroke.kind:
		"shot":
			_shoot(gaze, stroke.stray)
		"slash":
			_slash(gaze)
		"grenade", "bolt":
			var thrown := Thrown.new(_place, stroke.kind)
			thrown.position = gaze.origin
			thrown.linear_velocity = gaze.basis * Vector3(0.0, 0.2, -1.0) * THROW_SPEED
			_place.add_child(thrown)


func _shoot(gaze: Transform3D, stray: Vector2) -> void:
	_model.kick()
	_place.make_noise(gaze.origin, "rifle")
	var end := gaze * (Vector3(tan(stray.x), tan(stray.y), -1.0) * RANGE)
	var ray := PhysicsRayQueryParameters3D.create(gaze.origin, end, Masonry.SOLID | HITTABLE)
	ray.collide_with_areas = true
	ray.hit_from_inside = true
	var hit := get_world_3d().direct_space_state.intersect_ray(ray)
	if not hit.is_empty():
		Sparks.fly(_place, hit.position, 0.12)
		if hit.collider.has_method("suffer"):
			hit.collider.suffer("rifle")


func _slash(gaze: Transform3D) -> void:
	var ranges := Rules.get_ranges()
	var ahead := Place.flat(-gaze.basis.z).normalized()
	var is_in_front := func(it: Node3D) -> bool:
		var way := Place.flat(it.global_position - gaze.origin)
		return way.length() < 0.4 or way.normalized().dot(ahead) >= KNIFE_ARC
	var victims := _place.hittable_near(gaze.origin, ranges.knife_reach).filter(is_in_front)
	for victim: Node3D in victims.slice(0, ranges.knife_victims):
		Sparks.fly(_place, victim.global_position, 0.2)
		victim.suffer("knife")
	if not victims.is_empty():
		_place.make_noise(gaze.origin, "knife")
