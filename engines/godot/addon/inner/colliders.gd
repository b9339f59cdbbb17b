extends RefCounted
## Finds the colliders of a guard that block the player, and opens them while the guard is down.
##
## Plans assume that a guard who is down blocks nobody, so the physics must agree.

const Shapes := preload("shapes.gd")

var _player: Node
## The colliders that the player is currently allowed through.
var _opened: Array = []


## Returns the shapes of the guard's blocking colliders, as Shapes.Posed objects.
static func shapes_of(guard: Node, player: Node) -> Array:
	var shapes := []
	for node: Node in _blocking_nodes(guard, player):
		shapes += Shapes.of_csg(node) if node is CSGShape3D else Shapes.of_object(node)
	return shapes


## Returns the guard's bodies and CSG shapes that block the player. Only the player's collision mask
## matters for that, and not the mask of the other body.
static func _blocking_nodes(guard: Node, player: Variant) -> Array:
	if not is_instance_valid(player) or not (player is PhysicsBody2D or player is PhysicsBody3D):
		return []
	var type := "PhysicsBody3D" if player is Node3D else "PhysicsBody2D"
	var blocks_player := func(node: Node) -> bool:
		var is_solid := false
		if node is CSGShape3D:
			is_solid = player is Node3D and node.is_root_shape() and node.use_collision
		elif node.is_class(type):
			is_solid = (
				node not in player.get_collision_exceptions()
				and player not in node.get_collision_exceptions()
			)
		return is_solid and node.collision_layer & player.collision_mask != 0
	return ([guard] + guard.find_children("*", "", true, false)).filter(blocks_player)


## Lets the player pass through the guard. Collision layers are left unchanged, so the game's own
## rays and areas still find the guard's physics bodies.
func let_through(guard: Node, player: Variant) -> void:
	for node: Node in _blocking_nodes(guard, player):
		_player = player
		_opened.append(node)
		if node is CSGShape3D:
			node.use_collision = false
		else:
			node.add_collision_exception_with(player)


## Makes the colliders block the player again.
func restore() -> void:
	for node: Variant in _opened:
		if is_instance_valid(node) and node is CSGShape3D:
			node.use_collision = true
		elif is_instance_valid(node) and is_instance_valid(_player):
			node.remove_collision_exception_with(_player)
	_opened = []
