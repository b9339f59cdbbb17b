class_name Weapons
extends Node3D
## Applies the player's shots, slashes and throws to the world, and shows the view model.

## The physics layer of everything that has `take_hit(weapon)`.
const HITTABLE_LAYER := 4
## In metres.
const RIFLE_RANGE := 120.0
## In metres per second.
const THROW_SPEED := 11.0
## The cosine of half the angle that a slash covers.
const KNIFE_ARC_COSINE := 0.5

var _location: Location
var _model := ViewModel.new()


func _init(location: Location) -> void:
	_location = location
	add_child(_model)


func _process(delta: float) -> void:
	_model.pose(_location.player.state, _location.level.carried != null, delta)


## Applies one weapon event from Rules.step().
func carry_out(event: Dictionary) -> void:
	var eye := _location.player.eye_transform()
	_location.main.sounds.play("throw" if event.kind in ["grenade", "bolt"] else event.kind)
	match event.kind:
		"shot":
			_shoot(eye, event.stray)
		"slash":
			_slash(eye)
		"grenade", "bolt":
			var projectile := Projectile.new(_location, event.kind)
			projectile.position = eye.origin
			projectile.linear_velocity = eye.basis * Vector3(0.0, 0.2, -1.0) * THROW_SPEED
			_location.add_child(projectile)


## Casts the ray of a shot. [param deviation] is its angle from the view in radians, right and up.
func _shoot(eye: Transform3D, deviation: Vector2) -> void:
	_model.kick()
	_location.make_noise(eye.origin, "rifle")
	var end := eye * (Vector3(tan(deviation.x), tan(deviation.y), -1.0) * RIFLE_RANGE)
	var ray := PhysicsRayQueryParameters3D.create(
		eye.origin, end, LevelGeometry.SOLID_LAYER | HITTABLE_LAYER
	)
	ray.collide_with_areas = true
	ray.hit_from_inside = true
	var hit := get_world_3d().direct_space_state.intersect_ray(ray)
	if not hit.is_empty():
		Sparks.fly(_location, hit.position, 0.12)
		if hit.collider.has_method("take_hit"):
			hit.collider.take_hit("rifle")


## Hits the nearest few victims in front of the player. A slash that hits nothing is silent to
## guards.
func _slash(eye: Transform3D) -> void:
	var ranges := Rules.get_ranges()
	var ahead := Location.to_2d(-eye.basis.z).normalized()
	var is_in_front := func(node: Node3D) -> bool:
		var offset := Location.to_2d(node.global_position - eye.origin)
		return offset.length() < 0.4 or offset.normalized().dot(ahead) >= KNIFE_ARC_COSINE
	var victims := _location.hittable_near(eye.origin, ranges.knife_reach).filter(is_in_front)
	for victim: Node3D in victims.slice(0, ranges.knife_victims):
		Sparks.fly(_location, victim.global_position, 0.2)
		victim.take_hit("knife")
	if not victims.is_empty():
		_location.make_noise(eye.origin, "knife")
