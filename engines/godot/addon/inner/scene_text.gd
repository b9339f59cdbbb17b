extends RefCounted
## Writes markers and bodies as the text of a scene that refers to no file.

## How many guards the importer will find.
var guard_count := 0

var _space := ""
var _shapes := {}
var _resources := PackedStringArray()
var _nodes := PackedStringArray()


## [param space] is "2D" or "3D".
func _init(space: String) -> void:
	_space = space
	_node("Level", "Node" + _space, "", {})


func finish() -> String:
	return "[gd_scene format=3]\n" + "".join(_resources) + "".join(_nodes)


func add_marker(label: String, pose: Variant, values: Dictionary) -> void:
	_node(label, "Marker" + _space, ".", _pose(pose).merged(values))


## A guard with these colliders, or with none a place that a guard goes to.
func add_guard(label: String, place: Variant, shapes := [], values := {}) -> void:
	var type := "Marker" if shapes.is_empty() else "StaticBody"
	add_body(label, "guards", type, shapes, values.merged({"position": place}))
	guard_count += 1


## The label must be no name that means something to the importer, such as "Exit". Each of the
## [param shapes] is a resource or a polygon, and its pose.
func add_body(
	label: String, group: String, type: String, shapes: Array, values: Dictionary
) -> void:
	var holder := _new_holder()
	_node(label, type + _space, holder, values, group)
	for shape: Array in shapes:
		var properties := _pose(shape[1]).merged({"top_level": true})
		var kind := "CollisionPolygon2D"
		if shape[0] is Resource:
			kind = "CollisionShape" + _space
			properties["shape"] = shape[0]
		else:
			properties["polygon"] = shape[0]
		_node("%s_%d" % [kind, _nodes.size()], kind, holder + "/" + label, properties)


## So that labels need not differ.
func _new_holder() -> String:
	var holder := "Holder%d" % _nodes.size()
	_node(holder, "Node" + _space, ".", {})
	return holder


func _pose(pose: Variant) -> Dictionary:
	if pose is Transform3D:
		return {"transform": pose}
	return {
		"position": pose.origin,
		"rotation": pose.get_rotation(),
		"scale": pose.get_scale(),
		"skew": pose.get_skew(),
	}


func _node(label: String, type: String, parent: String, values: Dictionary, group := "") -> void:
	var heading := "node name=%s type=%s" % [var_to_str(label), var_to_str(type)]
	heading += "" if parent.is_empty() else " parent=" + var_to_str(parent)
	heading += "" if group.is_empty() else " groups=" + var_to_str([group])
	_nodes.append(_section(heading, values))


func _section(heading: String, values: Dictionary) -> String:
	var text := "[%s]\n" % heading
	for key: String in values:
		var value: Variant = values[key]
		text += "%s = %s\n" % [key, _reference(value) if value is Resource else var_to_str(value)]
	return text


func _reference(shape: Resource) -> String:
	if shape not in _shapes:
		_shapes[shape] = 'SubResource("%d")' % _shapes.size()
		var values := {}
		for property in shape.get_property_list():
			var is_data: bool = property.type != TYPE_OBJECT and property.type != TYPE_STRING
			if property.usage & PROPERTY_USAGE_STORAGE and is_data and "/" not in property.name:
				values[property.name] = shape.get(property.name)
		var heading := 'sub_resource type="%s" id="%d"' % [shape.get_class(), _shapes.size() - 1]
		_resources.append(_section(heading, values))
	return _shapes[shape]
