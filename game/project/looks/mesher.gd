class_name Mesher
extends RefCounted
## Builds a flat-shaded mesh from prisms and cones, each of one colour.

static var _materials := {}

## Applied to all that is added.
var pose := Transform3D.IDENTITY

var _corners := PackedVector3Array()
var _normals := PackedVector3Array()
var _colours := PackedColorArray()


## [param finish] is "matte", "glow", "glass" or "masonry".
static func material(finish: String) -> Material:
	if finish == "masonry" and finish not in _materials:
		_materials[finish] = ShaderMaterial.new()
		_materials[finish].shader = preload("masonry.gdshader")
	elif finish not in _materials:
		var made := StandardMaterial3D.new()
		made.vertex_color_use_as_albedo = true
		made.vertex_color_is_srgb = true
		made.roughness = 0.7
		if finish != "matte":
			made.shading_mode = BaseMaterial3D.SHADING_MODE_UNSHADED
		if finish == "glass":
			made.transparency = BaseMaterial3D.TRANSPARENCY_ALPHA
		_materials[finish] = made
	return _materials[finish]


static func ring(centre: Vector2, radius: float, sides: int) -> PackedVector2Array:
	var outline := PackedVector2Array()
	for side in sides:
		outline.append(centre + Vector2.from_angle(TAU * (side + 0.5) / sides) * radius)
	return outline


static func outline_of(box: Rect2) -> PackedVector2Array:
	var corner := Vector2(box.end.x, box.position.y)
	return [box.position, corner, box.end, box.position + box.end - corner]


static func middle_of(outline: PackedVector2Array) -> Vector2:
	var sum := Vector2.ZERO
	for corner in outline:
		sum += corner
	return sum / maxi(outline.size(), 1)


## A convex outline, from one height to another. Its top is [param taper] times as wide.
func prism(outline: PackedVector2Array, heights: Vector2, colour: Color, taper := 1.0) -> Mesher:
	var middle := middle_of(outline)
	var low := PackedVector3Array()
	var high := PackedVector3Array()
	for corner in outline:
		var drawn_in := middle.lerp(corner, taper)
		low.append(Vector3(corner.x, heights.x, corner.y))
		high.append(Vector3(drawn_in.x, heights.y, drawn_in.y))
	var inside := Vector3(middle.x, (heights.x + heights.y) / 2.0, middle.y)
	for index in outline.size():
		_face([low[index - 1], low[index], high[index], high[index - 1]], inside, colour)
	_face(low, inside, colour)
	_face(high, inside, colour)
	return self


func box(centre: Vector3, size: Vector3, colour: Color) -> Mesher:
	var ground := Rect2(Place.flat(centre - size / 2.0), Place.flat(size))
	return prism(outline_of(ground), Vector2(-0.5, 0.5) * size.y + Vector2.ONE * centre.y, colour)


## Upright on [param foot], from one radius to another.
func drum(foot: Vector3, radii: Vector2, height: float, colour: Color, sides := 8) -> Mesher:
	var outline := ring(Place.flat(foot), radii.x, sides)
	return prism(outline, Vector2(foot.y, foot.y + height), colour, radii.y / radii.x)


## Two pyramids, base to base.
func gem(centre: Vector3, radius: float, colour: Color) -> Mesher:
	drum(centre, Vector2(radius, 0.0), radius, colour, 6)
	return drum(centre, Vector2(radius, 0.0), -radius, colour, 6)


func commit(finish := "matte") -> MeshInstance3D:
	var instance := MeshInstance3D.new()
	if not _corners.is_empty():
		var arrays := []
		arrays.resize(Mesh.ARRAY_MAX)
		arrays[Mesh.ARRAY_VERTEX] = _corners
		arrays[Mesh.ARRAY_NORMAL] = _normals
		arrays[Mesh.ARRAY_COLOR] = _colours
		instance.mesh = ArrayMesh.new()
		instance.mesh.add_surface_from_arrays(Mesh.PRIMITIVE_TRIANGLES, arrays)
		instance.material_override = material(finish)
	if finish in ["glow", "glass"]:
		instance.cast_shadow = GeometryInstance3D.SHADOW_CASTING_SETTING_OFF
	return instance


## It is wound so as to face away from [param inside].
func _face(corners: PackedVector3Array, inside: Vector3, colour: Color) -> void:
	for index in range(2, corners.size()):
		var triangle := PackedVector3Array([corners[0], corners[index - 1], corners[index]])
		var normal := (triangle[2] - triangle[0]).cross(triangle[1] - triangle[0]).normalized()
		if normal.dot(triangle[0] - inside) < 0.0:
			triangle.reverse()
			normal = -normal
		if normal != Vector3.ZERO:
			_corners.append_array(pose * triangle)
			normal = (pose.basis * normal).normalized()
			_normals.append_array([normal, normal, normal])
			_colours.append_array([colour, colour, colour])
