extends RefCounted
## Writes markers and collision shapes as a self-contained text scene (.tscn), for the importer.

const Shapes := preload("shapes.gd")

## How many guards the importer will find in the text. Each waypoint counts as one.
var guard_count := 0

## "2D" or "3D", which is the suffix of Godot's class names.
var _dimension := ""
## The `SubResource(...)` expression of each shape resource that has been written.
var _references := {}
var _resource_sections := PackedStringArray()
var _node_sections := PackedStringArray()


## [param dimension] is "2D" or "3D".
func _init(dimension: String) -> void:
	_dimension = dimension
	_add_node("Level", "Node" + _dimension, "", {})


## Returns the complete text of the scene.
func finish() -> String:
	return "[gd_scene format=3]\n" + "".join(_resource_sections) + "".join(_node_sections)


## Adds a marker with the transform [param pose] and the extra properties [param values].
func add_marker(node_name: String, pose: Variant, values: Dictionary) -> void:
	_add_node(node_name, "Marker" + _dimension, ".", _transform_properties(pose).merged(values))


## Adds a guard whose body is [param shapes]. Waypoints are added as guards with no shapes, so that
## the importer checks that they too are on the player's floor.
func add_guard(node_name: String, position: Variant, shapes := [], values := {}) -> void:
	var type := "Marker" if shapes.is_empty() else "StaticBody"
	add_body(node_name, "guards", type, shapes, values.merged({"position": position}))
	guard_count += 1


## Adds a collision object with [param shapes], which are Shapes.Posed objects. The importer takes
## its role from [param group], so [param node_name] must not be a name that has a role of its own,
## such as "Exit".
func add_body(
	node_name: String, group: String, type: String, shapes: Array, values: Dictionary
) -> void:
	var wrapper := _add_wrapper()
	_add_node(node_name, type + _dimension, wrapper, values, group)
	for shape: Shapes.Posed in shapes:
		# A shape's pose is global, and the scene stores it relative to the body.
		var pose: Variant = shape.pose
		if "position" in values:
			pose = pose.translated(-values["position"])
		var properties := _transform_properties(pose)
		var kind := "CollisionPolygon2D"
		if shape.geometry is Resource:
			kind = "CollisionShape" + _dimension
			properties["shape"] = shape.geometry
		else:
			properties["polygon"] = shape.geometry
		_add_node(
			"%s_%d" % [kind, _node_sections.size()], kind, wrapper + "/" + node_name, properties
		)


## Adds an empty parent node and returns its name. With a parent each, bodies may share a name.
func _add_wrapper() -> String:
	var wrapper := "Holder%d" % _node_sections.size()
	_add_node(wrapper, "Node" + _dimension, ".", {})
	return wrapper


## Returns the properties under which a scene file stores a Transform2D or a Transform3D.
func _transform_properties(pose: Variant) -> Dictionary:
	if pose is Transform3D:
		return {"transform": pose}
	return {
		"position": pose.origin,
		"rotation": pose.get_rotation(),
		"scale": pose.get_scale(),
		"skew": pose.get_skew(),
	}


func _add_node(
	node_name: String, type: String, parent: String, values: Dictionary, group := ""
) -> void:
	var heading := "node name=%s type=%s" % [var_to_str(node_name), var_to_str(type)]
	heading += "" if parent.is_empty() else " parent=" + var_to_str(parent)
	heading += "" if group.is_empty() else " groups=" + var_to_str([group])
	_node_sections.append(_section(heading, values))


## Returns one section of the file: a heading in brackets, and a line for each property.
func _section(heading: String, values: Dictionary) -> String:
	var text := "[%s]\n" % heading
	for key: String in values:
		var value: Variant = values[key]
		text += "%s = %s\n" % [key, _reference(value) if value is Resource else var_to_str(value)]
	return text


## Returns the expression that refers to a shape resource, and writes the resource on first use.
func _reference(shape: Resource) -> String:
	if shape not in _references:
		_references[shape] = 'SubResource("%d")' % _references.size()
		var values := {}
		for property in shape.get_property_list():
			var is_data: bool = property.type != TYPE_OBJECT and property.type != TYPE_STRING
			if property.usage & PROPERTY_USAGE_STORAGE and is_data and "/" not in property.name:
				values[property.name] = shape.get(property.name)
		var heading := (
			'sub_resource type="%s" id="%d"' % [shape.get_class(), _references.size() - 1]
		)
		_resource_sections.append(_section(heading, values))
	return _references[shape]
