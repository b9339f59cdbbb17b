extends RefCounted
## Collects and measures the collision shapes of nodes. Each `of_` function returns an array of
## Posed objects.

const FloorPlane := preload("floor_plane.gd")


## A collision shape and where it is in the scene.
class Posed:
	## A Shape2D or a Shape3D, or for a tile a polygon as a PackedVector2Array.
	var geometry: Variant
	## The global Transform2D or Transform3D.
	var pose: Variant

	func _init(shape_or_polygon: Variant, global_pose: Variant) -> void:
		geometry = shape_or_polygon
		pose = global_pose


## Returns the enabled shapes of a physics body or an area.
static func of_object(object: Node) -> Array:
	var shapes := []
	for owner_id: int in object.get_shape_owners():
		var pose: Variant = object.global_transform * object.shape_owner_get_transform(owner_id)
		if not object.is_shape_owner_disabled(owner_id):
			for index: int in object.shape_owner_get_shape_count(owner_id):
				shapes.append(Posed.new(object.shape_owner_get_shape(owner_id, index), pose))
	return shapes


## Returns the shape of a CSG tree, given its root. The result is empty until the end of the frame
## in which the tree was added.
static func of_csg(node: CSGShape3D) -> Array:
	var baked: ConcavePolygonShape3D = node.bake_collision_shape()
	return (
		[]
		if baked == null or baked.get_faces().is_empty()
		else [Posed.new(baked, node.global_transform)]
	)


## Returns the tiles' collision polygons in one physics layer of the tile set.
static func of_tiles(layer: TileMapLayer, physics_layer: int) -> Array:
	var shapes := []
	for cell in layer.get_used_cells():
		var tile := layer.get_cell_tile_data(cell)
		var pose := layer.global_transform * _tile_transform(layer, cell)
		for index: int in tile.get_collision_polygons_count(physics_layer) if tile != null else 0:
			shapes.append(Posed.new(tile.get_collision_polygon_points(physics_layer, index), pose))
	return shapes


## Returns the shapes of every cell of a GridMap.
static func of_grid_map(grid: GridMap) -> Array:
	var shapes := []
	for cell: Vector3i in grid.get_used_cells() if grid.mesh_library != null else []:
		var basis := grid.get_cell_item_basis(cell).scaled(Vector3.ONE * grid.cell_scale)
		var pose := grid.global_transform * Transform3D(basis, grid.map_to_local(cell))
		# The list alternates between a shape and that shape's transform.
		var pairs := grid.mesh_library.get_item_shapes(grid.get_cell_item(cell))
		for index in range(0, pairs.size(), 2):
			shapes.append(Posed.new(pairs[index], pose * pairs[index + 1]))
	return shapes


## Returns the radius of the circle around [param centre] that encloses the shape, seen from above.
static func enclosing_radius(shape: Posed, centre: Vector2) -> float:
	var distance := func(point: Variant) -> float:
		return FloorPlane.project(point).distance_to(centre)
	if not is_round(shape):
		return corners(shape).map(distance).max()
	var axis: Variant = shape.pose.basis.x if shape.pose is Transform3D else shape.pose.x
	return distance.call(shape.pose.origin) + shape.geometry.radius * axis.length()


## Whether the shape, seen from above, is a circle around [param centre], to within 1%.
static func is_centred(shape: Posed, centre: Vector2) -> bool:
	var offset := FloorPlane.project(shape.pose.origin).distance_to(centre)
	return is_round(shape) and offset < 0.01 * enclosing_radius(shape, centre)


## Whether the shape is a circle when seen from above.
static func is_round(shape: Posed) -> bool:
	if shape.geometry is CapsuleShape3D or shape.geometry is CylinderShape3D:
		return absf(shape.pose.basis.y.normalized().y) > 0.999
	return shape.geometry is CircleShape2D or shape.geometry is SphereShape3D


## Returns the shape's extreme points, in global coordinates: the vertices of a convex shape, the
## tips and sides of a 2D capsule, or else the corners of the bounding box.
static func corners(shape: Posed) -> Array:
	var resource: Resource = shape.geometry
	var points := []
	if "points" in resource:
		points = Array(resource.points)
	elif resource is CapsuleShape2D:
		var half: Vector2 = Vector2(resource.radius, resource.height / 2.0)
		points = [
			Vector2(half.x, 0.0), Vector2(-half.x, 0.0), Vector2(0.0, half.y), Vector2(0.0, -half.y)
		]
	elif resource is Shape2D:
		var box: Rect2 = resource.get_rect()
		var corner := Vector2(box.end.x, box.position.y)
		points = [box.position, corner, box.end, box.position + box.end - corner]
	else:
		points = range(8).map(resource.get_debug_mesh().get_aabb().get_endpoint)
	return points.map(func(point: Variant) -> Variant: return shape.pose * point)


## Returns the transform of a tile within its layer, including its flips and transposition.
static func _tile_transform(layer: TileMapLayer, cell: Vector2i) -> Transform2D:
	var swap := Transform2D(Vector2.DOWN, Vector2.RIGHT, Vector2.ZERO)
	var mirror := Vector2(
		-1.0 if layer.is_cell_flipped_h(cell) else 1.0,
		-1.0 if layer.is_cell_flipped_v(cell) else 1.0
	)
	var turned := swap if layer.is_cell_transposed(cell) else Transform2D.IDENTITY
	return turned.scaled(mirror).translated(layer.map_to_local(cell))
