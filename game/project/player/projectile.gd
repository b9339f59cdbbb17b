class_name Projectile
extends RigidBody3D
## A thrown object: a bolt, which makes a noise where it lands, or a grenade.

const RADIUS := 0.08
## Seconds until a bolt is removed.
const BOLT_LIFETIME := 6.0

var _location: Location
var _is_a_grenade: bool
var _age := 0.0
var _has_sounded := false


func _init(location: Location, kind: String) -> void:
	_location = location
	_is_a_grenade = kind == "grenade"
	var collider := CollisionShape3D.new()
	collider.shape = SphereShape3D.new()
	collider.shape.radius = RADIUS
	add_child(collider)
	add_child(Models.glow(Vector3.ZERO, RADIUS, Palette.ALARM if _is_a_grenade else Palette.BRASS))
	collision_layer = 0
	collision_mask = LevelGeometry.SOLID_LAYER
	continuous_cd = true
	contact_monitor = true
	max_contacts_reported = 1
	lock_rotation = true


func _physics_process(delta: float) -> void:
	_age += delta
	if _is_a_grenade and _age >= Rules.get_ranges().fuse:
		_explode()
	elif not _is_a_grenade and not _has_sounded and get_contact_count() > 0:
		_has_sounded = true
		_location.main.sounds.play_at("clink", position)
		_location.make_noise(position, "bolt")
	elif _age > BOLT_LIFETIME:
		queue_free()


func _explode() -> void:
	var radius: float = Rules.get_ranges().blast
	for victim in _location.hittable_near(position + Vector3.UP * 0.3, radius):
		victim.take_hit("grenade")
	Sparks.fly(_location, position, radius / 2.0)
	_location.main.sounds.play_at("blast", position)
	_location.make_noise(position, "grenade")
	queue_free()
