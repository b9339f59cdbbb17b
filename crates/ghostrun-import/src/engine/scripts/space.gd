extends RefCounted
## Treats 2D and 3D nodes alike. A place is a position on the floor: x and y in 2D, and x and z in
## 3D.


static func is_spatial(node: Variant) -> bool:
	return is_instance_valid(node) and (node is Node2D or node is Node3D)


static func is_a_body(node: Node) -> bool:
	return node is PhysicsBody2D or node is PhysicsBody3D


static func is_an_area(node: Node) -> bool:
	return node is Area2D or node is Area3D


## Projects a Vector2 or a Vector3 onto the floor.
static func flat(vector: Variant) -> Vector2:
	return Vector2(vector.x, vector.z) if vector is Vector3 else Vector2(vector.x, vector.y)


static func place_of(node: Node) -> Vector2:
	return flat(node.global_position)


## Returns [param vector], which is on the floor, in the node's own number of dimensions.
static func lifted(vector: Vector2, node: Node) -> Variant:
	if node is Node3D:
		return Vector3(vector.x, 0.0, vector.y)
	return vector


## Returns where the node's local direction [param ahead] points on the floor.
static func turned(ahead: Vector2, node: Node) -> Vector2:
	if node is Node3D:
		return flat(node.global_basis * lifted(ahead, node))
	return node.global_transform.basis_xform(ahead)


## Returns the columns of a Transform2D or a Transform3D as twelve numbers.
static func columns(pose: Variant) -> Array:
	if pose is Transform2D:
		return numbers([pose.x, pose.y, Vector3.BACK, pose.origin])
	return numbers([pose.basis.x, pose.basis.y, pose.basis.z, pose.origin])


## Returns x, y and z of each vector, in one list.
static func numbers(vectors: Variant) -> Array:
	var all := []
	for vector: Variant in vectors:
		all.append_array(
			[vector.x, vector.y, vector.z if vector is Vector3 or vector is Vector3i else 0.0]
		)
	return all


## Returns the node and its descendants, with each parent before its children.
static func subtree(node: Node) -> Array[Node]:
	var nodes: Array[Node] = [node]
	nodes.append_array(node.find_children("*", "", true, false))
	return nodes
