class_name Gate
extends Node3D
## The model of a level's exit: a column of light in a turning brass ring.

const RADIUS := 0.8

var _ring: Node3D


func _init(sign_text: String) -> void:
	var brass := MeshBuilder.new()
	for corner in MeshBuilder.ring(Vector2.ZERO, RADIUS, 8):
		brass.gem(Location.to_3d(corner, 0.12), 0.12, Palette.BRASS)
		brass.gem(Location.to_3d(corner, 2.5), 0.09, Palette.BRASS)
	_ring = brass.commit()
	add_child(_ring)
	var beam := MeshBuilder.new()
	for layer in 3:
		var radii := Vector2.ONE * (RADIUS - 0.1 - 0.2 * layer)
		beam.cylinder(Vector3.UP * 0.02, radii, 2.5, Color(Palette.GHOST, 0.22), 12)
	add_child(beam.commit("glass"))
	var glow := Models.light(Palette.GHOST, 6.0, 1.3)
	glow.position.y = 1.3
	add_child(glow)
	add_child(Models.label(sign_text, 2.9))


func _physics_process(delta: float) -> void:
	_ring.rotate_y(0.8 * delta)
