extends RefCounted
## Lets the nodes serve 2D and 3D alike. The ground is x and y in 2D, and x and z in 3D.

## What stands for a metre in the defaults of a 2D scene.
const PIXELS_IN_A_METRE := 32.0


static func has_a_place(node: Node) -> bool:
	return node is Node2D or node is Node3D


## A length that was left at 0 is so many metres.
static func or_metres(length: float, metres: float, node: Node) -> float:
	if length > 0.0:
		return length
	return metres if node is Node3D else metres * PIXELS_IN_A_METRE


static func flat(place: Variant) -> Vector2:
	return Vector2(place.x, place.z) if place is Vector3 else place


static func place_of(node: Node) -> Vector2:
	return flat(node.global_position)


## A node faces along its x in 2D, and along its -z in 3D.
static func facing_of(node: Node) -> Vector2:
	if node is Node3D:
		return flat(-node.global_basis.z).normalized()
	return node.global_transform.x.normalized()


## A 3D node keeps its height.
static func move(node: Node, to: Vector2) -> void:
	if node is Node3D:
		node.global_position = Vector3(to.x, node.global_position.y, to.y)
	else:
		node.global_position = to


static func turn(node: Node, angle: float) -> void:
	if node is Node3D:
		node.global_rotation.y = -angle - PI / 2.0
	else:
		node.global_rotation = angle


## Moves it, and turns it the way that it went.
static func walk(node: Node, to: Vector2) -> void:
	var step := to - place_of(node)
	if step.length() > 1e-4 * or_metres(0.0, 1.0, node):
		move(node, to)
		turn(node, step.angle())
