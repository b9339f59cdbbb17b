extends RefCounted
## Reads a level from the nodes of a scene as they are now.
##
## It writes their shapes as a plain scene, which the importer makes flat. So the two agree on what
## is a wall, and nothing needs the project's files, which an exported game lacks.

const Ground := preload("ground.gd")
const SceneText := preload("scene_text.gd")

## Why there is no map, if there is none.
var error := ""
var map: GhostrunMap
var guards: Array[GhostrunGuard] = []
var hiding_spots: Array[GhostrunHidingSpot] = []

var _level: GhostrunLevel
var _space := ""
var _text: SceneText


func _init(level: GhostrunLevel) -> void:
	_level = level
	_space = "3D" if level.player is Node3D else "2D"
	if not [level.player, level.goal].all(_is_in_the_space):
		error = "give the GhostrunLevel a player and a goal, both a Node2D or both a Node3D"
		return
	_text = SceneText.new(_space)
	var radius := _radius_of_the_player()
	_text.add_marker("Start", level.player.global_transform, {"metadata/radius": radius})
	_text.add_marker("Goal", level.goal.global_transform, {})
	_visit(level.get_parent())
	if error.is_empty():
		map = GhostrunMap._from_survey(_text.finish()).with(_additions()).with(level.extra)
		error = map.get_error()


func _additions() -> Dictionary:
	var level := _level
	var additions := {
		"player": {"speed": Ground.or_metres(level.player_speed, 2.5, level.player)},
		"goal": {"at": Ground.place_of(level.goal)},
		"guards": guards.map(func(it: GhostrunGuard) -> Dictionary: return it._definition()),
		"rules": {"takedown_radius": level.takedown_radius, "bodies": level.bodies},
	}
	additions.goal.radius = Ground.or_metres(level.goal_radius, 0.5, level.player)
	if level.carry_speed > 0.0:
		additions.player.carry_speed = level.carry_speed
	if level.bounds.has_area():
		var box := level.bounds
		additions.bounds = [box.position.x, -box.end.y, box.end.x, -box.position.y]
	return additions


func _radius_of_the_player() -> float:
	var player := _level.player
	for child in player.get_children():
		var shape: Resource = child.get("shape")
		if _level.player_radius == 0.0 and shape != null and ("radius" in shape or "size" in shape):
			var size: Vector2 = (
				Vector2.ONE * shape.radius if "radius" in shape else Ground.flat(shape.size) / 2.0
			)
			var axis: Variant = (
				child.global_basis.x if child is Node3D else child.global_transform.x
			)
			return minf(size.x, size.y) * axis.length()
	return Ground.or_metres(_level.player_radius, 0.3, player)


func _visit(node: Node) -> void:
	if node is GhostrunGuard:
		_add_guard(node)
	elif node is GhostrunHidingSpot:
		_add_hiding_spot(node)
	elif not _moves(node):
		_add_obstacle(node)
	for child in node.get_children():
		_visit(child)


## Whether it is, or is part of, the player or someone whom the level moves.
func _moves(node: Node) -> bool:
	if not (_is_a_static_body(node) or node is CSGShape3D):
		return false
	var steers := func(it: Node) -> bool:
		return it is GhostrunGuard or it is GhostrunCompanion or it is GhostrunWalker
	while node != _level.get_parent():
		if node == _level.player or node.get_children().any(steers):
			return true
		node = node.get_parent()
	return false


func _is_in_the_space(node: Node) -> bool:
	return node != null and node.is_class("Node" + _space)


func _is_a_static_body(node: Node) -> bool:
	return node.is_class("StaticBody" + _space)


func _add_guard(guard: GhostrunGuard) -> void:
	if not _is_in_the_space(guard.body):
		error = "the guard %s is not a Node%s, as the player is" % [guard.body.name, _space]
		return
	var id := String(guard.body.name)
	var is_taken := guards.any(func(it: GhostrunGuard) -> bool: return it.id == id)
	guard.id = String(_level.get_parent().get_path_to(guard.body)) if is_taken else id
	guards.append(guard)


func _add_hiding_spot(spot: GhostrunHidingSpot) -> void:
	var shapes := _shapes_of(spot.body) if spot.body.is_class("Area" + _space) else []
	if shapes.is_empty():
		error = "the hiding spot %s is not an Area%s with a shape" % [spot.body.name, _space]
	hiding_spots.append(spot)
	spot._label = "%s (spot %d)" % [spot.body.name, hiding_spots.size()]
	var values := {"metadata/capacity": spot.capacity} if spot.capacity > 0 else {}
	if spot.hides_bodies:
		_text.add_body(spot._label, "hiding_spots", "Area", shapes, values)
	if spot.hides_the_player:
		_text.add_body(spot._label, "cover", "Area", shapes, {})


func _add_obstacle(node: Node) -> void:
	if _is_a_static_body(node):
		_solid(node, node.collision_layer, _shapes_of(node))
	elif _space == "2D" and node is TileMapLayer:
		_add_tiles(node)
	elif _space == "2D" and node.is_class("TileMap"):
		error = "%s is a TileMap, which cannot be read; extract its layers" % node.name
	elif _space == "3D" and node is GridMap:
		_add_cells(node)
	elif _space == "3D" and node is CSGShape3D and node.is_root_shape() and node.use_collision:
		var baked: ConcavePolygonShape3D = node.bake_collision_shape()
		if baked == null or baked.get_faces().is_empty():
			error = "the CSG shape %s has no faces yet" % node.name
		else:
			_solid(node, node.collision_layer, [[baked, node.global_transform]])


func _add_tiles(layer: TileMapLayer) -> void:
	if layer.tile_set == null or not layer.enabled or not layer.collision_enabled:
		return
	for physics in layer.tile_set.get_physics_layers_count():
		var shapes := []
		for cell in layer.get_used_cells():
			var tile := layer.get_cell_tile_data(cell)
			var pose := layer.global_transform * _flips(layer, cell)
			for index: int in tile.get_collision_polygons_count(physics) if tile != null else 0:
				shapes.append([tile.get_collision_polygon_points(physics, index), pose])
		_solid(layer, layer.tile_set.get_physics_layer_collision_layer(physics), shapes)


func _flips(layer: TileMapLayer, cell: Vector2i) -> Transform2D:
	var swap := Transform2D(Vector2.DOWN, Vector2.RIGHT, Vector2.ZERO)
	var mirror := Vector2(
		-1.0 if layer.is_cell_flipped_h(cell) else 1.0,
		-1.0 if layer.is_cell_flipped_v(cell) else 1.0
	)
	var turned := swap if layer.is_cell_transposed(cell) else Transform2D.IDENTITY
	return turned.scaled(mirror).translated(layer.map_to_local(cell))


func _add_cells(grid: GridMap) -> void:
	var shapes := []
	for cell: Vector3i in grid.get_used_cells() if grid.mesh_library != null else []:
		var basis := grid.get_cell_item_basis(cell).scaled(Vector3.ONE * grid.cell_scale)
		var pose := grid.global_transform * Transform3D(basis, grid.map_to_local(cell))
		var pairs := grid.mesh_library.get_item_shapes(grid.get_cell_item(cell))
		for index in range(0, pairs.size(), 2):
			shapes.append([pairs[index], pose * pairs[index + 1]])
	_solid(grid, grid.collision_layer, shapes)


## Each with its pose in the scene.
func _shapes_of(object: Node) -> Array:
	var shapes := []
	for holder: int in object.get_shape_owners():
		var pose: Variant = object.global_transform * object.shape_owner_get_transform(holder)
		if not object.is_shape_owner_disabled(holder):
			for index: int in object.shape_owner_get_shape_count(holder):
				shapes.append([object.shape_owner_get_shape(holder, index), pose])
	return shapes


func _solid(node: Node, layers: int, shapes: Array) -> void:
	if layers & _level.walls:
		_text.add_body("%s (wall)" % node.name, "walls", "StaticBody", shapes, {})
	elif layers & _level.fences:
		_text.add_body("%s (fence)" % node.name, "fences", "StaticBody", shapes, {})
