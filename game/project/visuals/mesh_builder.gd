class_name MeshBuilder
extends RefCounted
## Builds a flat-shaded mesh from prisms and cones, each of one colour. The methods that add a shape
## return the builder, so calls can be chained.

## The shared material of each finish.
static var _materials := {}

## The transform that is applied to each shape added from now on.
var pose := Transform3D.IDENTITY

var _vertices := PackedVector3Array()
var _normals := PackedVector3Array()
var _colours := PackedColorArray()


## Returns the material for a [param finish]: "matte", "glow", "glass" or "masonry".
static func material(finish: String) -> Material:
	if finish == "masonry" and finish not in _materials:
		_materials[finish] = ShaderMaterial.new()
		_materials[finish].shader = preload("masonry.gdshader")
	elif finish not in _materials:
		var standard := StandardMaterial3D.new()
		standard.vertex_color_use_as_albedo = true
		standard.vertex_color_is_srgb = true
		standard.roughness = 0.7
		if finish != "matte":
			standard.shading_mode = BaseMaterial3D.SHADING_MODE_UNSHADED
		if finish == "glass":
			standard.transparency = BaseMaterial3D.TRANSPARENCY_ALPHA
		_materials[finish] = standard
	return _materials[finish]


## Returns the outline of a regular polygon.
static func ring(centre: Vector2, radius: float, sides: int) -> PackedVector2Array:
	var outline := PackedVector2Array()
	for side in sides:
		outline.append(centre + Vector2.from_angle(TAU * (side + 0.5) / sides) * radius)
	return outline


static func outline_of(box: Rect2) -> PackedVector2Array:
	var corner := Vector2(box.end.x, box.position.y)
	return [box.position, corner, box.end, box.position + box.end - corner]


## Returns the average of the outline's corners.
static func centre_of(outline: PackedVector2Array) -> Vector2:
	var sum := Vector2.ZERO
	for corner in outline:
		sum += corner
	return sum / maxi(outline.size(), 1)


## Adds a convex outline, extruded from the height `heights.x` to `heights.y`. The top is
## [param taper] times as wide as the bottom.
func prism(
	outline: PackedVector2Array, heights: Vector2, colour: Color, taper := 1.0
) -> MeshBuilder:
	var middle := centre_of(outline)
	var low := PackedVector3Array()
	var high := PackedVector3Array()
	for corner in outline:
		var top_corner := middle.lerp(corner, taper)
		low.append(Vector3(corner.x, heights.x, corner.y))
		high.append(Vector3(top_corner.x, heights.y, top_corner.y))
	var inside := Vector3(middle.x, (heights.x + heights.y) / 2.0, middle.y)
	for index in outline.size():
		_add_face([low[index - 1], low[index], high[index], high[index - 1]], inside, colour)
	_add_face(low, inside, colour)
	_add_face(high, inside, colour)
	return self


func box(centre: Vector3, size: Vector3, colour: Color) -> MeshBuilder:
	var footprint := Rect2(Location.to_2d(centre - size / 2.0), Location.to_2d(size))
	return prism(
		outline_of(footprint), Vector2(-0.5, 0.5) * size.y + Vector2.ONE * centre.y, colour
	)


## Adds an upright cylinder or cone that stands on [param base]. The radius is `radii.x` at the base
## and `radii.y` at the top.
func cylinder(
	base: Vector3, radii: Vector2, height: float, colour: Color, sides := 8
) -> MeshBuilder:
	var outline := ring(Location.to_2d(base), radii.x, sides)
	return prism(outline, Vector2(base.y, base.y + height), colour, radii.y / radii.x)


## Adds two six-sided pyramids, base to base.
func gem(centre: Vector3, radius: float, colour: Color) -> MeshBuilder:
	cylinder(centre, Vector2(radius, 0.0), radius, colour, 6)
	return cylinder(centre, Vector2(radius, 0.0), -radius, colour, 6)


## Returns a node with everything that has been added.
func commit(finish := "matte") -> MeshInstance3D:
	var instance := MeshInstance3D.new()
	if not _vertices.is_empty():
		var arrays := []
		arrays.resize(Mesh.ARRAY_MAX)
		arrays[Mesh.ARRAY_VERTEX] = _vertices
		arrays[Mesh.ARRAY_NORMAL] = _normals
		arrays[Mesh.ARRAY_COLOR] = _colours
		instance.mesh = ArrayMesh.new()
		instance.mesh.add_surface_from_arrays(Mesh.PRIMITIVE_TRIANGLES, arrays)
		instance.material_override = material(finish)
	if finish in ["glow", "glass"]:
		instance.cast_shadow = GeometryInstance3D.SHADOW_CASTING_SETTING_OFF
	return instance


## Adds a convex polygon as a triangle fan, wound so that it faces away from [param inside].
func _add_face(corners: PackedVector3Array, inside: Vector3, colour: Color) -> void:
	for index in range(2, corners.size()):
		var triangle := PackedVector3Array([corners[0], corners[index - 1], corners[index]])
		var normal := (triangle[2] - triangle[0]).cross(triangle[1] - triangle[0]).normalized()
		if normal.dot(triangle[0] - inside) < 0.0:
			triangle.reverse()
			normal = -normal
		if normal != Vector3.ZERO:
			_vertices.append_array(pose * triangle)
			normal = (pose.basis * normal).normalized()
			_normals.append_array([normal, normal, normal])
			_colours.append_array([colour, colour, colour])
