extends RefCounted
## Builds a GhostrunMap from the live nodes of a scene.
##
## It writes the nodes' shapes as a plain text scene, which the native importer projects onto the
## floor plane. The add-on and the importer therefore agree on what is a wall. No project file is
## read, because an exported game does not have those files.

const Colliders := preload("colliders.gd")
const FloorPlane := preload("floor_plane.gd")
const Shapes := preload("shapes.gd")
const SceneWriter := preload("scene_writer.gd")
## The height of a player who has no collision shape, in metres.
const DEFAULT_PLAYER_HEIGHT := 1.7

## Why the scene could not be read, or an empty string.
var error := ""
## The ways in which the map may differ from the scene.
var warnings := PackedStringArray()
var map: GhostrunMap
## The scene's guards, in the map's order.
var guards: Array[GhostrunGuard] = []
var hiding_spots: Array[GhostrunHidingSpot] = []

var _level: GhostrunLevel
## "2D" or "3D", which is the suffix of Godot's class names.
var _dimension := ""
var _writer: SceneWriter
## For each guard: the guard's "index" among the guards of the text scene, and the guard's "shapes"
## that block the player.
var _guard_bodies: Array[Dictionary] = []


## Reads everything under the parent of [param level].
func _init(level: GhostrunLevel) -> void:
	_level = level
	_dimension = "3D" if is_instance_valid(level.player) and level.player is Node3D else "2D"
	if not [level.player, level.goal].all(_has_level_dimension):
		error = "give the GhostrunLevel a player and a goal, both a Node2D or both a Node3D"
		return
	_writer = SceneWriter.new(_dimension)
	var is_a_body := level.player.is_class("CollisionObject" + _dimension)
	var shapes := Shapes.of_object(level.player) if is_a_body else []
	var radius := _player_radius(shapes)
	_writer.add_marker("Start", level.player.global_transform, {"metadata/radius": radius})
	_writer.add_marker("Goal", level.goal.global_transform, {})
	_visit(level.get_parent())
	if error.is_empty():
		# In 3D, geometry between these two heights above the floor is an obstacle.
		var band := Vector2(
			level.step_height, maxf(_player_height(shapes), 2.0 * level.step_height)
		)
		var imported := GhostrunMap._from_survey(_writer.finish(), band)
		var geometry: GhostrunMap = imported[0]
		var guard_radii: PackedVector2Array = imported[1]
		map = geometry.with(_additions(guard_radii)).with(level.extra)
		error = map.get_error()
		warnings.append_array(map.get_warnings())


## Returns the keys of the level format that come from node properties and not from shapes. For each
## guard of the text scene, [param radii] has the body radius in x and the take-down radius in y.
func _additions(radii: PackedVector2Array) -> Dictionary:
	var level := _level
	var additions := {
		"player": {"speed": FloorPlane.length_or_default(level.player_speed, 2.5, level.player)},
		"goal": {"at": FloorPlane.position_of(level.goal)},
		"guards": range(guards.size()).map(_guard_definition.bind(radii)),
		"rules": {"takedown_radius": level.takedown_radius, "bodies": level.bodies},
	}
	additions.goal.radius = FloorPlane.length_or_default(level.goal_radius, 0.5, level.player)
	if level.carry_speed > 0.0:
		additions.player.carry_speed = level.carry_speed
	if level.bounds.has_area():
		additions.bounds = level.bounds
	return additions


## Returns a guard in the level format, with the body radius that the importer measured.
func _guard_definition(index: int, radii: PackedVector2Array) -> Dictionary:
	var guard := guards[index]
	var definition := guard._definition()
	var body := _guard_bodies[index]
	if body.index >= radii.size() or radii[body.index].x == 0.0:
		return definition
	definition.body_radius = radii[body.index].x
	if not body.shapes.all(Shapes.is_centred.bind(FloorPlane.position_of(guard.body))):
		var warning := "%s is not round, so he is taken for a circle of radius %.2f"
		warning %= [guard.id, definition.body_radius]
		# The importer may have increased the take-down radius, so that the player can reach a guard
		# with so large a body.
		var takedown_radius := radii[body.index].y
		if not is_equal_approx(takedown_radius, _takedown_radius_for(guard)):
			definition.takedown_radius = takedown_radius
			warning += ", and is taken down from %.2f" % takedown_radius
		warnings.append(warning + "; give him a body_radius in Extra to say otherwise")
	return definition


## Returns the distance from which the guard can be taken down, or 0 if that is not allowed. The
## guard's Extra overrides the level's Extra, which overrides the level's property.
func _takedown_radius_for(guard: GhostrunGuard) -> float:
	var rules: Variant = _level.extra.get("rules")
	var radius: Variant = _level.takedown_radius
	for source: Variant in [rules, guard.extra]:
		if source is Dictionary:
			radius = source.get("takedown_radius", radius)
	# An invalid value counts as 0 here. The level's validation reports it later.
	var is_a_length: bool = (radius is float or radius is int) and is_finite(radius) and radius > 0
	return radius if is_a_length and not guard.invulnerable else 0.0


## Returns the level's Player Radius if it is set. Otherwise returns the radius of the circle around
## the player's origin that encloses all of the player's [param shapes].
func _player_radius(shapes: Array) -> float:
	if _level.player_radius > 0.0 or shapes.is_empty():
		return FloorPlane.length_or_default(_level.player_radius, 0.3, _level.player)
	var centre := FloorPlane.position_of(_level.player)
	var radius: float = shapes.map(Shapes.enclosing_radius.bind(centre)).max()
	if not shapes.all(Shapes.is_centred.bind(centre)):
		var warning := "the player is not round, so he is taken for a circle of radius %.2f, and may fit "
		warnings.append(
			warning % radius + "where that does not; set Player Radius to say otherwise"
		)
	return radius


## Returns the height of the player's [param shapes], from the lowest point to the highest.
func _player_height(shapes: Array) -> float:
	if _dimension == "2D" or shapes.is_empty():
		return DEFAULT_PLAYER_HEIGHT
	var heights := []
	for shape: Shapes.Posed in shapes:
		heights += Shapes.corners(shape).map(func(corner: Vector3) -> float: return corner.y)
	return heights.max() - heights.min()


## Adds [param node] and all of its descendants to the text scene.
func _visit(node: Node) -> void:
	if node is GhostrunGuard:
		_add_guard(node)
	elif node is GhostrunHidingSpot:
		_add_hiding_spot(node)
	elif not _moves(node):
		_add_obstacle(node)
	elif node.is_class("PhysicsBody" + _dimension) and not _belongs_to_character(node):
		_warn_if_blocking(node, node.collision_layer, Shapes.of_object(node), "it moves")
	for child in node.get_children():
		_visit(child)


## Whether the node is part of the player or of a guard.
func _belongs_to_character(node: Node) -> bool:
	while node != _level.get_parent():
		var is_a_guard := node.get_children().any(
			func(child: Node) -> bool: return child is GhostrunGuard
		)
		if node == _level.player or is_a_guard:
			return true
		node = node.get_parent()
	return false


## Whether the node cannot be a fixed obstacle: either physics moves it, or it is part of the
## player, a guard, the companion or a walker.
func _moves(node: Node) -> bool:
	if not (_is_a_static_body(node) or node is CSGShape3D):
		return node.is_class("PhysicsBody" + _dimension)
	var moves_its_parent := func(child: Node) -> bool:
		return child is GhostrunGuard or child is GhostrunCompanion or child is GhostrunWalker
	while node != _level.get_parent():
		if node == _level.player or node.get_children().any(moves_its_parent):
			return true
		node = node.get_parent()
	return false


func _has_level_dimension(node: Variant) -> bool:
	return is_instance_valid(node) and node.is_class("Node" + _dimension)


func _is_a_static_body(node: Node) -> bool:
	return node.is_class("StaticBody" + _dimension)


func _add_guard(guard: GhostrunGuard) -> void:
	if not _has_level_dimension(guard.body):
		error = "the guard %s is not a Node%s, as the player is" % [guard.body.name, _dimension]
		return
	# Ids must be unique, so a second "Porter" becomes "Porter (2)".
	var ids := guards.map(func(other: GhostrunGuard) -> String: return other.id)
	guard.id = guard.body.name
	var number := 1
	while guard.id in ids:
		number += 1
		guard.id = "%s (%d)" % [guard.body.name, number]
	var waypoints := guard._waypoints()
	if guard.route != null and waypoints.is_empty():
		warnings.append("the route of %s has no stop, so he keeps his post" % guard.id)
	var node_name := "%s (guard or route)" % guard.body.name
	var shapes := (
		[] if "body_radius" in guard.extra else Colliders.shapes_of(guard.body, _level.player)
	)
	var values := {"metadata/takedown_radius": _takedown_radius_for(guard)}
	_guard_bodies.append({"index": _writer.guard_count, "shapes": shapes})
	_writer.add_guard(node_name, guard.body.global_position, shapes, values)
	for waypoint: Variant in waypoints:
		_writer.add_guard(node_name, waypoint)
	guards.append(guard)


func _add_hiding_spot(spot: GhostrunHidingSpot) -> void:
	var shapes := Shapes.of_object(spot.body) if spot.body.is_class("Area" + _dimension) else []
	if shapes.is_empty():
		error = "the hiding spot %s is not an Area%s with a shape" % [spot.body.name, _dimension]
	elif spot.capacity > 0 and shapes.size() > 1:
		error = "the hiding spot %s has a capacity, so it must be one convex shape" % spot.body.name
	hiding_spots.append(spot)
	spot._area_name = "%s (spot %d)" % [spot.body.name, hiding_spots.size()]
	var values := {"metadata/capacity": spot.capacity} if spot.capacity > 0 else {}
	if spot.hides_bodies:
		_writer.add_body(spot._area_name, "hiding_spots", "Area", shapes, values)
	if spot.hides_the_player:
		_writer.add_body(spot._area_name, "cover", "Area", shapes, {})


## Adds the node's shapes if it is a static body, a tile map layer, a GridMap or a CSG tree.
func _add_obstacle(node: Node) -> void:
	if _is_a_static_body(node):
		_add_wall_or_fence(node, node.collision_layer, Shapes.of_object(node))
	elif _dimension == "2D" and node is TileMapLayer:
		var is_solid: bool = node.tile_set != null and node.enabled and node.collision_enabled
		for physics_layer: int in node.tile_set.get_physics_layers_count() if is_solid else 0:
			var layers: int = node.tile_set.get_physics_layer_collision_layer(physics_layer)
			_add_wall_or_fence(node, layers, Shapes.of_tiles(node, physics_layer))
	elif _dimension == "2D" and node.is_class("TileMap"):
		error = "%s is a TileMap, which cannot be read; extract its layers" % node.name
	elif _dimension == "3D" and node is GridMap:
		_add_wall_or_fence(node, node.collision_layer, Shapes.of_grid_map(node))
	elif _dimension == "3D" and node is CSGShape3D and node.is_root_shape() and node.use_collision:
		var shapes := Shapes.of_csg(node)
		if shapes.is_empty():
			error = "the CSG shape %s has no faces yet" % node.name
		else:
			_add_wall_or_fence(node, node.collision_layer, shapes)


## Adds the shapes as a wall or a fence, depending on their physics [param layers].
func _add_wall_or_fence(node: Node, layers: int, shapes: Array) -> void:
	if layers & _level.walls:
		_writer.add_body("%s (wall)" % node.name, "walls", "StaticBody", shapes, {})
	elif layers & _level.fences:
		_writer.add_body("%s (fence)" % node.name, "fences", "StaticBody", shapes, {})
	else:
		_warn_if_blocking(node, layers, shapes, "it is on no layer of Walls or Fences")


## Warns about a node that is left out of the map although the player collides with it.
func _warn_if_blocking(node: Node, layers: int, shapes: Array, cause: String) -> void:
	var player := _level.player
	if "collision_mask" in player and layers & player.collision_mask and not shapes.is_empty():
		warnings.append(
			"%s stops the player, but a plan may go through it: %s" % [node.name, cause]
		)
