extends RefCounted
## Describes every node of a running scene: its classes, its values and its shapes.

const Shapes := preload("shapes.gd")
const Space := preload("space.gd")
const Values := preload("values.gd")

var _scene: Node
## The description of each node, with each parent before its children.
var _nodes: Array[Dictionary] = []
## The index of each node in that list.
var _indices := {}
var _values := Values.new(_indices)


func _init(scene: Node) -> void:
	_scene = scene


## Returns {"nodes", "layer_names"}.
func describe() -> Dictionary:
	var nodes := Space.subtree(_scene)
	for node: Node in nodes:
		_indices[node] = _indices.size()
	for node: Node in nodes:
		_nodes.append(_describe_node(node))
	for node: Node in nodes:
		if node is CollisionObject2D or node is CollisionObject3D:
			_add_shapes_of(node)
		elif _is_a_builder(node):
			for shape: Dictionary in Shapes.of_builder(node):
				_collider(_indices[node], _physics_of(node), true).shapes.append(shape)
	# A SubViewport may have worlds of its own.
	var worlds := {}
	for node: Node in nodes:
		worlds[node.get_viewport().find_world_2d()] = true
		worlds[node.get_viewport().find_world_3d()] = true
	for world: Resource in worlds:
		_add_other_bodies(world)
	return {"nodes": _nodes, "layer_names": ["2d", "3d"].map(_layer_names)}


func _describe_node(node: Node) -> Dictionary:
	var described := {
		"name": node.name,
		"path": str(_scene.get_path_to(node)),
		"parent": _indices.get(node.get_parent()),
		"class": node.get_class(),
		"scripts": _script_names(node),
		"scenes": [] if node == _scene else _scene_names(node),
		"groups": node.get_groups(),
		"values": _values.of_object(node, node),
		"is_3d": node is Node3D,
		"colliders": [],
	}
	if Space.is_spatial(node):
		described.pose = Space.columns(node.global_transform)
	elif node is Control:
		described.pose = Space.columns(node.get_global_transform())
	if node is Path2D or node is Path3D:
		described.drawing = _curve(node.curve)
	elif node is Line2D:
		var points: PackedVector2Array = node.points
		if node.closed:
			points.append_array(points.slice(0, 1))
		described.drawing = {"type": "line", "data": Space.numbers(points)}
	elif node is Polygon2D:
		var corners: PackedVector2Array = Transform2D(0.0, node.offset) * node.polygon
		described.drawing = {"type": "polygon", "data": Space.numbers(corners)}
	elif _is_a_plain_tile_layer(node):
		described.tiles = _tiles(node)
	return described


func _script_names(node: Node) -> Array:
	var names := []
	for script: Script in Values.scripts_of(node):
		if not "::" in script.resource_path:
			names.append(script.resource_path.get_file().get_basename())
		names.append(script.get_global_name())
	return names


## Returns the file name of the scene that the node is an instance of, and of each that it inherits.
func _scene_names(node: Node) -> Array:
	var names := []
	var packed: PackedScene = load(node.scene_file_path) if node.scene_file_path else null
	while packed != null:
		names.append(packed.resource_path.get_file())
		packed = packed.get_state().get_node_instance(0)
	return names


func _curve(curve: Resource) -> Dictionary:
	var knots := []
	for index: int in curve.point_count if curve != null else 0:
		knots.append(curve.get_point_in(index))
		knots.append(curve.get_point_out(index))
		knots.append(curve.get_point_position(index))
	if curve != null and curve.get("closed"):
		knots.append_array(knots.slice(0, 3))
	return {"type": "curve", "data": Space.numbers(knots)}


## Gives each shape of a body or an area to the node that holds it, such as a CollisionShape2D.
func _add_shapes_of(object: Node) -> void:
	var is_3d := object is Node3D
	var is_an_area := Space.is_an_area(object)
	var server: Object = Engine.get_singleton("PhysicsServer3D" if is_3d else "PhysicsServer2D")
	var prefix := "area_" if is_an_area else "body_"
	var rid: RID = object.get_rid()
	var is_in_the_world: bool = server.call(prefix + "get_space", rid).is_valid()
	var owners := {}
	for id: int in object.get_shape_owners():
		for index: int in object.shape_owner_get_shape_count(id):
			owners[object.shape_owner_get_shape_index(id, index)] = id
	var physics := _physics_of(object)
	for index: int in server.call(prefix + "get_shape_count", rid):
		var holder: Object = (
			object.shape_owner_get_owner(owners[index]) if index in owners else null
		)
		var collider := _collider(_indices.get(holder, _indices[object]), physics, is_3d)
		collider.shapes.append(Shapes.of_object(rid, index, is_3d, is_an_area))
		collider.is_disabled = (
			not is_in_the_world or index in owners and object.is_shape_owner_disabled(owners[index])
		)
		collider.is_one_way = (
			not is_3d
			and index in owners
			and object.is_shape_owner_one_way_collision_enabled(owners[index])
		)


func _physics_of(node: Node) -> Dictionary:
	var is_solid := not Space.is_an_area(node)
	return {"is_solid": is_solid, "layers": node.collision_layer, "mask": node.collision_mask}


func _is_a_builder(node: Node) -> bool:
	return node is CSGShape3D or node is GridMap


## Adds the remaining bodies: those of other tile layers, those of autoloads, and those that a
## script made with the physics server.
func _add_other_bodies(world: Resource) -> void:
	var is_3d := world is World3D
	for hit: Dictionary in Shapes.of_world(world):
		var node := hit.collider as Node
		var is_read := Space.is_a_body(node) or _is_a_builder(node) or _is_a_plain_tile_layer(node)
		# A TileMap keeps its cells in hidden layers, but physics names the map itself.
		if node != null and node.is_class("TileMap"):
			is_read = node.get_children(true).any(_is_a_plain_tile_layer)
		if is_read and node in _indices:
			continue
		var collider := _collider(_indices.get(node, 0), Shapes.physics_of(hit.rid, is_3d), is_3d)
		collider.shapes.append(Shapes.of_object(hit.rid, hit.shape, is_3d, false))


## Returns the collider with these settings of the node at [param index], and adds it if need be.
func _collider(index: int, physics: Dictionary, is_3d: bool) -> Dictionary:
	for collider: Dictionary in _nodes[index].colliders:
		if collider.physics == physics and collider.is_3d == is_3d:
			return collider
	_nodes[index].colliders.append({"physics": physics, "is_3d": is_3d, "shapes": []})
	return _nodes[index].colliders.back()


## Whether the node is a layer of square cells whose tile set says all about its collision.
func _is_a_plain_tile_layer(node: Node) -> bool:
	return (
		node is TileMapLayer
		and node.tile_set != null
		and node.tile_set.tile_shape == TileSet.TILE_SHAPE_SQUARE
		and not node.has_method("_use_tile_data_runtime_update")
		and not node.get_parent().has_method("_use_tile_data_runtime_update")
	)


## Groups a layer's cells by their tile. Returns {"size", "tiles"}.
func _tiles(layer: TileMapLayer) -> Dictionary:
	var tiles := {}
	for cell: Vector2i in layer.get_used_cells() if layer.enabled else []:
		var source := layer.get_cell_source_id(cell)
		var coordinates := layer.get_cell_atlas_coords(cell)
		var key := [source, coordinates.x, coordinates.y, layer.get_cell_alternative_tile(cell)]
		if not tiles.has(key):
			tiles[key] = _tile(layer, cell, key.slice(0, 3))
		if tiles[key] != null:
			tiles[key].cells.append([cell.x, cell.y])
	var size := layer.tile_set.tile_size
	var known := tiles.values().filter(func(tile: Variant) -> bool: return tile != null)
	return {"size": [size.x, size.y], "tiles": known}


## Describes the tile in a cell. Returns null for a scene, which is among the nodes, and for a tile
## that the tile set lacks.
func _tile(layer: TileMapLayer, cell: Vector2i, id: Array) -> Variant:
	var tile_set := layer.tile_set
	var source := tile_set.get_source(id[0]) if tile_set.has_source(id[0]) else null
	var data := layer.get_cell_tile_data(cell) if source is TileSetAtlasSource else null
	if data == null:
		return null
	var values := {}
	for index: int in tile_set.get_custom_data_layers_count():
		var value: Variant = data.get_custom_data_by_layer_id(index)
		values[tile_set.get_custom_data_layer_name(index)] = _values.of_value(value, layer)
	var colliders := []
	for physics: int in tile_set.get_physics_layers_count() if layer.collision_enabled else 0:
		var polygons := range(data.get_collision_polygons_count(physics))
		var outline := func(index: int) -> Array:
			return Space.numbers(data.get_collision_polygon_points(physics, index))
		var is_one_way := func(index: int) -> bool:
			return data.is_collision_polygon_one_way(physics, index)
		if not polygons.is_empty():
			var collider := {"layers": tile_set.get_physics_layer_collision_layer(physics)}
			collider.polygons = polygons.map(outline)
			collider.is_one_way = polygons.any(is_one_way)
			colliders.append(collider)
	var flips := [
		layer.is_cell_transposed(cell), layer.is_cell_flipped_h(cell), layer.is_cell_flipped_v(cell)
	]
	return {"id": id, "flips": flips, "values": values, "colliders": colliders, "cells": []}


func _layer_names(dimension: String) -> Array:
	var name_of := func(number: int) -> String:
		var setting := "layer_names/%s_physics/layer_%d" % [dimension, number]
		return ProjectSettings.get_setting(setting, "")
	return range(1, 33).map(name_of)
