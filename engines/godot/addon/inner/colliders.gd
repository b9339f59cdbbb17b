extends RefCounted
## The colliders of a guard that stop the player. In a plan, a guard who is down stops nobody.

const Shapes := preload("shapes.gd")

var _player: Node
## Those that he has been let through.
var _opened: Array = []


## Their shapes, each with its pose.
static func shapes_of(guard: Node, player: Node) -> Array:
	var shapes := []
	for node: Node in _in_the_way(guard, player):
		shapes += Shapes.of_csg(node) if node is CSGShape3D else Shapes.of_object(node)
	return shapes


## Only the player's mask counts, and not the other body's.
static func _in_the_way(guard: Node, player: Variant) -> Array:
	if not is_instance_valid(player) or not (player is PhysicsBody2D or player is PhysicsBody3D):
		return []
	var type := "PhysicsBody3D" if player is Node3D else "PhysicsBody2D"
	var stops_him := func(it: Node) -> bool:
		var is_solid := false
		if it is CSGShape3D:
			is_solid = player is Node3D and it.is_root_shape() and it.use_collision
		elif it.is_class(type):
			is_solid = (
				it not in player.get_collision_exceptions()
				and player not in it.get_collision_exceptions()
			)
		return is_solid and it.collision_layer & player.collision_mask != 0
	return ([guard] + guard.find_children("*", "", true, false)).filter(stops_him)


## It leaves their layers alone, so the game's own rays and areas still find them.
func let_through(guard: Node, player: Variant) -> void:
	for node: Node in _in_the_way(guard, player):
		_player = player
		_opened.append(node)
		if node is CSGShape3D:
			node.use_collision = false
		else:
			node.add_collision_exception_with(player)


## They stop him again.
func restore() -> void:
	for node: Variant in _opened:
		if is_instance_valid(node) and node is CSGShape3D:
			node.use_collision = true
		elif is_instance_valid(node) and is_instance_valid(_player):
			node.remove_collision_exception_with(_player)
	_opened = []
