extends RefCounted
## Converts between scene nodes and the floor plane, so that the add-on works in both 2D and 3D.
##
## The floor plane is x and y in 2D, and x and z in 3D.

## The scale at which default lengths, which are in metres, apply to a 2D scene.
const PIXELS_PER_METRE := 32.0


static func is_spatial(node: Node) -> bool:
	return node is Node2D or node is Node3D


## Returns [param length] if it is set (above 0). Otherwise returns [param metres] in the units of
## the scene that [param node] is in.
static func length_or_default(length: float, metres: float, node: Node) -> float:
	if length > 0.0:
		return length
	return metres if node is Node3D else metres * PIXELS_PER_METRE


## Projects a Vector2 or a Vector3 onto the floor plane.
static func project(point: Variant) -> Vector2:
	return Vector2(point.x, point.z) if point is Vector3 else point


## Returns the node's global position on the floor plane.
static func position_of(node: Node) -> Vector2:
	return project(node.global_position)


## Returns the node's forward direction on the floor plane. Forward is +x in 2D and -z in 3D.
static func facing_of(node: Node) -> Vector2:
	if node is Node3D:
		return project(-node.global_basis.z).normalized()
	return node.global_transform.x.normalized()


## Moves the node to a position on the floor plane. A 3D node keeps its height.
static func move(node: Node, to: Vector2) -> void:
	if node is Node3D:
		node.global_position = Vector3(to.x, node.global_position.y, to.y)
	else:
		node.global_position = to


## Turns the node to face [param angle], in radians from the floor plane's x axis.
static func turn(node: Node, angle: float) -> void:
	if node is Node3D:
		node.global_rotation.y = -angle - PI / 2.0
	else:
		node.global_rotation = angle


## Moves the node and turns it to face the direction of movement. A step under 0.1 mm is ignored,
## because its direction is unreliable.
static func walk(node: Node, to: Vector2) -> void:
	var step := to - position_of(node)
	if step.length() > 1e-4 * length_or_default(0.0, 1.0, node):
		move(node, to)
		turn(node, step.angle())
