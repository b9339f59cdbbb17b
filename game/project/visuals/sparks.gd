class_name Sparks
extends RefCounted
## Short visual effects, which free themselves when they end.


## Shows an expanding burst of sparks.
static func fly(parent: Node3D, at: Vector3, radius: float) -> void:
	var builder := MeshBuilder.new()
	for _spark in 7:
		var direction := Vector3(randfn(0.0, 1.0), randfn(0.0, 1.0), randfn(0.0, 1.0)).normalized()
		builder.gem(
			direction * 0.7,
			randf_range(0.15, 0.35),
			Palette.FLAME.lerp(Palette.ALARM, randf() * 0.6)
		)
	var flash := _add_at(parent, builder.commit("glow"), at)
	flash.scale = Vector3.ONE * radius * 0.3
	var tween := flash.create_tween()
	tween.tween_property(flash, "scale", Vector3.ONE * radius, 0.12 + 0.08 * radius)
	tween.tween_callback(flash.queue_free)


## Shows a sling stone flying between two points.
static func sling(parent: Node3D, from: Vector3, to: Vector3) -> void:
	var stone := _add_at(parent, Models.glow(Vector3.ZERO, 0.07, Palette.GHOST), from)
	var tween := stone.create_tween()
	tween.tween_property(stone, "position", to, 0.15)
	tween.tween_callback(stone.queue_free)


## Adds an effect. Tweens move it in every drawn frame, so physics interpolation is turned off.
static func _add_at(parent: Node3D, node: Node3D, at: Vector3) -> Node3D:
	node.position = at
	node.physics_interpolation_mode = Node.PHYSICS_INTERPOLATION_MODE_OFF
	parent.add_child(node)
	return node
