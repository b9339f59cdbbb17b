extends RefCounted
## Reads the values that nodes and resources hold, in a form that JSON can carry.
##
## A point is {"point": [x, y, z]}, a reference to a node is {"link": index}, and a resource or a
## dictionary is {"record": {...}}. A value of any other type is null.

const Space := preload("space.gd")
## Records are followed to this depth, and lists are read to this length.
const MAX_DEPTH := 3
const MAX_ITEMS := 4096

## The index of each of the scene's nodes.
var _indices: Dictionary
## For each built-in class, the default of each property that a scene can store.
var _defaults := {}


func _init(indices: Dictionary) -> void:
	_indices = indices


## Returns the names of the variables of the object's script.
static func variables_of(object: Object) -> Array[String]:
	var names: Array[String] = []
	if object.get_script() != null:
		for property: Dictionary in object.get_property_list():
			if property.usage & PROPERTY_USAGE_SCRIPT_VARIABLE:
				names.append(property.name)
	return names


## Returns the object's script and the scripts that it extends.
static func scripts_of(object: Object) -> Array[Script]:
	var scripts: Array[Script] = []
	var script: Script = object.get_script()
	while script != null:
		scripts.append(script)
		script = script.get_base_script()
	return scripts


## Returns the built-in properties that are not at their defaults, the script's constants and
## variables, and the metadata. [param holder] is the node from which a NodePath starts.
func of_object(object: Object, holder: Node, depth: int = 0) -> Dictionary:
	var held := {}
	var defaults := _defaults_of(object.get_class())
	for name: String in defaults:
		var value: Variant = object.get(name)
		if typeof(value) == typeof(defaults[name]) and value != defaults[name]:
			held[name] = value
	for script: Script in scripts_of(object):
		held.merge(script.get_script_constant_map())
	for name: String in variables_of(object):
		held[name] = object.get(name)
	for name: StringName in object.get_meta_list():
		held[name] = object.get_meta(name)
	return _members(held, holder, depth)


func of_value(value: Variant, holder: Node, depth: int = 0) -> Variant:
	var plain: Variant = null
	match typeof(value):
		TYPE_BOOL, TYPE_INT, TYPE_STRING, TYPE_STRING_NAME:
			plain = value
		TYPE_FLOAT:
			plain = value if is_finite(value) else null
		TYPE_VECTOR2, TYPE_VECTOR2I, TYPE_VECTOR3, TYPE_VECTOR3I:
			plain = {"point": Space.numbers([value])} if is_finite(value.length()) else null
		TYPE_NODE_PATH:
			plain = null if value.is_empty() else _link(holder.get_node_or_null(value))
		_ when depth >= MAX_DEPTH:
			pass
		TYPE_OBJECT when is_instance_valid(value):
			plain = _link(value) if value is Node else _record(value, holder, depth + 1)
		TYPE_DICTIONARY when value.size() <= MAX_ITEMS:
			plain = {"record": _members(value, holder, depth + 1)}
		_ when typeof(value) >= TYPE_ARRAY and value.size() <= MAX_ITEMS:
			plain = Array(value).map(of_value.bind(holder, depth + 1))
	return plain


func _link(node: Node) -> Variant:
	if not _indices.has(node):
		return null
	return {"link": _indices[node]}


## Only the game's own resources and objects hold values that a mapping could want.
func _record(object: Object, holder: Node, depth: int) -> Variant:
	if object.get_script() == null or object is Script:
		return null
	return {"record": of_object(object, holder, depth)}


func _members(held: Dictionary, holder: Node, depth: int) -> Dictionary:
	var members := {}
	for name: Variant in held:
		var value: Variant = of_value(held[name], holder, depth)
		if value != null:
			members[str(name)] = value
	return members


func _defaults_of(type: String) -> Dictionary:
	if not _defaults.has(type):
		var defaults := {}
		for property: Dictionary in ClassDB.class_get_property_list(type):
			if property.usage & PROPERTY_USAGE_STORAGE and property.type < TYPE_OBJECT:
				var name: String = property.name
				defaults[name] = ClassDB.class_get_property_default_value(type, name)
		_defaults[type] = defaults
	return _defaults[type]
