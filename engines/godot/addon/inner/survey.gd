extends RefCounted
## Reads a level from the nodes of a scene as they are now.
##
## It writes their shapes as a plain scene, which the importer makes flat. So the two agree on what
## is a wall, and nothing needs the project's files, which an exported game lacks.

const Colliders := preload("colliders.gd")
const Ground := preload("ground.gd")
const Shapes := preload("shapes.gd")
const SceneText := preload("scene_text.gd")
## Of a player who has no shape, in metres.
const HEIGHT := 1.7

## Why there is no map, if there is none.
var error := ""
## What may make the scene differ from its map.
var warnings := PackedStringArray()
var map: GhostrunMap
var guards: Array[GhostrunGuard] = []
var hiding_spots: Array[GhostrunHidingSpot] = []

var _level: GhostrunLevel
var _space := ""
var _text: SceneText
## Each guard's index among those of the text, and the shapes of his that stop the player.
var _bodies: Array[Dictionary] = []


func _init(level: GhostrunLevel) -> void:
	_level = level
	_space = "3D" if is_instance_valid(level.player) and level.player is Node3D else "2D"
	if not [level.player, level.goal].all(_is_in_the_space):
		error = "give the GhostrunLevel a player and a goal, both a Node2D or both a Node3D"
		return
	_text = SceneText.new(_space)
	var is_a_body := level.player.is_class("CollisionObject" + _space)
	var shapes := Shapes.of_object(level.player) if is_a_body else []
	var radius := _radius_of_the_player(shapes)
	_text.add_marker("Start", level.player.global_transform, {"metadata/radius": radius})
	_text.add_marker("Goal", level.goal.global_transform, {})
	_visit(level.get_parent())
	if error.is_empty():
		var band := Vector2(level.step_height, maxf(_height_of(shapes), 2.0 * level.step_height))
		var imported := GhostrunMap._from_survey(_text.finish(), band)
		map = imported[0].with(_additions(imported[1])).with(level.extra)
		error = map.get_error()
		warnings.append_array(map.get_warnings())


## [param radii] has the body radius and the take-down radius of each guard of the text.
func _additions(radii: PackedVector2Array) -> Dictionary:
	var level := _level
	var additions := {
		"player": {"speed": Ground.or_metres(level.player_speed, 2.5, level.player)},
		"goal": {"at": Ground.place_of(level.goal)},
		"guards": range(guards.size()).map(_definition_of.bind(radii)),
		"rules": {"takedown_radius": level.takedown_radius, "bodies": level.bodies},
	}
	additions.goal.radius = Ground.or_metres(level.goal_radius, 0.5, level.player)
	if level.carry_speed > 0.0:
		additions.player.carry_speed = level.carry_speed
	if level.bounds.has_area():
		additions.bounds = level.bounds
	return additions


func _definition_of(index: int, radii: PackedVector2Array) -> Dictionary:
	var guard := guards[index]
	var definition := guard._definition()
	var body := _bodies[index]
	if body.index >= radii.size() or radii[body.index].x == 0.0:
		return definition
	definition.body_radius = radii[body.index].x
	if not body.shapes.all(Shapes.is_centred.bind(Ground.place_of(guard.body))):
		var doubt := "%s is not round, so he is taken for a circle of radius %.2f"
		doubt %= [guard.id, definition.body_radius]
		var reach := radii[body.index].y
		if not is_equal_approx(reach, _reach_for(guard)):
			definition.takedown_radius = reach
			doubt += ", and is taken down from %.2f" % reach
		warnings.append(doubt + "; give him a body_radius in Extra to say otherwise")
	return definition


func _reach_for(guard: GhostrunGuard) -> float:
	var rules: Variant = _level.extra.get("rules")
	var reach: Variant = _level.takedown_radius
	for source: Variant in [rules, guard.extra]:
		reach = source.get("takedown_radius", reach) if source is Dictionary else reach
	# The level itself refuses what is no length, and says why.
	var is_a_length: bool = (reach is float or reach is int) and is_finite(reach) and reach > 0
	return reach if is_a_length and not guard.invulnerable else 0.0


## Unless it is given, it is that of the circle round his origin that holds all his shapes.
func _radius_of_the_player(shapes: Array) -> float:
	if _level.player_radius > 0.0 or shapes.is_empty():
		return Ground.or_metres(_level.player_radius, 0.3, _level.player)
	var centre := Ground.place_of(_level.player)
	var radius: float = shapes.map(Shapes.reach.bind(centre)).max()
	if not shapes.all(Shapes.is_centred.bind(centre)):
		var doubt := "the player is not round, so he is taken for a circle of radius %.2f, and may fit "
		warnings.append(doubt % radius + "where that does not; set Player Radius to say otherwise")
	return radius


func _height_of(shapes: Array) -> float:
	if _space == "2D" or shapes.is_empty():
		return HEIGHT
	var heights := []
	for shape: Array in shapes:
		heights += Shapes.corners(shape).map(func(it: Vector3) -> float: return it.y)
	return heights.max() - heights.min()


func _visit(node: Node) -> void:
	if node is GhostrunGuard:
		_add_guard(node)
	elif node is GhostrunHidingSpot:
		_add_hiding_spot(node)
	elif not _moves(node):
		_add_obstacle(node)
	elif node.is_class("PhysicsBody" + _space) and not _is_part_of_someone(node):
		_warn_if_it_stops_him(node, node.collision_layer, Shapes.of_object(node), "it moves")
	for child in node.get_children():
		_visit(child)


## Whether it belongs to the player or to a guard.
func _is_part_of_someone(node: Node) -> bool:
	while node != _level.get_parent():
		var is_a_guard := node.get_children().any(
			func(it: Node) -> bool: return it is GhostrunGuard
		)
		if node == _level.player or is_a_guard:
			return true
		node = node.get_parent()
	return false


## Whether physics move it, or it is part of the player or of someone whom the level moves.
func _moves(node: Node) -> bool:
	if not (_is_a_static_body(node) or node is CSGShape3D):
		return node.is_class("PhysicsBody" + _space)
	var steers := func(it: Node) -> bool:
		return it is GhostrunGuard or it is GhostrunCompanion or it is GhostrunWalker
	while node != _level.get_parent():
		if node == _level.player or node.get_children().any(steers):
			return true
		node = node.get_parent()
	return false


func _is_in_the_space(node: Variant) -> bool:
	return is_instance_valid(node) and node.is_class("Node" + _space)


func _is_a_static_body(node: Node) -> bool:
	return node.is_class("StaticBody" + _space)


func _add_guard(guard: GhostrunGuard) -> void:
	if not _is_in_the_space(guard.body):
		error = "the guard %s is not a Node%s, as the player is" % [guard.body.name, _space]
		return
	var ids := guards.map(func(it: GhostrunGuard) -> String: return it.id)
	guard.id = guard.body.name
	var number := 1
	while guard.id in ids:
		number += 1
		guard.id = "%s (%d)" % [guard.body.name, number]
	var stops := guard._stops()
	if guard.route != null and stops.is_empty():
		warnings.append("the route of %s has no stop, so he keeps his post" % guard.id)
	var label := "%s (guard or route)" % guard.body.name
	var shapes := (
		[] if "body_radius" in guard.extra else Colliders.shapes_of(guard.body, _level.player)
	)
	var values := {"metadata/takedown_radius": _reach_for(guard)}
	_bodies.append({"index": _text.guard_count, "shapes": shapes})
	_text.add_guard(label, guard.body.global_position, shapes, values)
	for place: Variant in stops:
		_text.add_guard(label, place)
	guards.append(guard)


func _add_hiding_spot(spot: GhostrunHidingSpot) -> void:
	var shapes := Shapes.of_object(spot.body) if spot.body.is_class("Area" + _space) else []
	if shapes.is_empty():
		error = "the hiding spot %s is not an Area%s with a shape" % [spot.body.name, _space]
	elif spot.capacity > 0 and shapes.size() > 1:
		error = "the hiding spot %s has a capacity, so it must be one convex shape" % spot.body.name
	hiding_spots.append(spot)
	spot._label = "%s (spot %d)" % [spot.body.name, hiding_spots.size()]
	var values := {"metadata/capacity": spot.capacity} if spot.capacity > 0 else {}
	if spot.hides_bodies:
		_text.add_body(spot._label, "hiding_spots", "Area", shapes, values)
	if spot.hides_the_player:
		_text.add_body(spot._label, "cover", "Area", shapes, {})


func _add_obstacle(node: Node) -> void:
	if _is_a_static_body(node):
		_solid(node, node.collision_layer, Shapes.of_object(node))
	elif _space == "2D" and node is TileMapLayer:
		var is_solid: bool = node.tile_set != null and node.enabled and node.collision_enabled
		for physics: int in node.tile_set.get_physics_layers_count() if is_solid else 0:
			var layers: int = node.tile_set.get_physics_layer_collision_layer(physics)
			_solid(node, layers, Shapes.of_tiles(node, physics))
	elif _space == "2D" and node.is_class("TileMap"):
		error = "%s is a TileMap, which cannot be read; extract its layers" % node.name
	elif _space == "3D" and node is GridMap:
		_solid(node, node.collision_layer, Shapes.of_cells(node))
	elif _space == "3D" and node is CSGShape3D and node.is_root_shape() and node.use_collision:
		var shapes := Shapes.of_csg(node)
		if shapes.is_empty():
			error = "the CSG shape %s has no faces yet" % node.name
		else:
			_solid(node, node.collision_layer, shapes)


func _solid(node: Node, layers: int, shapes: Array) -> void:
	if layers & _level.walls:
		_text.add_body("%s (wall)" % node.name, "walls", "StaticBody", shapes, {})
	elif layers & _level.fences:
		_text.add_body("%s (fence)" % node.name, "fences", "StaticBody", shapes, {})
	else:
		_warn_if_it_stops_him(node, layers, shapes, "it is on no layer of Walls or Fences")


func _warn_if_it_stops_him(node: Node, layers: int, shapes: Array, cause: String) -> void:
	var player := _level.player
	if "collision_mask" in player and layers & player.collision_mask and not shapes.is_empty():
		warnings.append(
			"%s stops the player, but a plan may go through it: %s" % [node.name, cause]
		)
