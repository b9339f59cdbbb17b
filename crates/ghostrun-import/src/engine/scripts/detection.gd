extends RefCounted
## Listens for the game's own sign that the player has been detected: a signal or a property.

const Space := preload("space.gd")
const Values := preload("values.gd")

## The first detection, as {"by", "sign"}. It is empty until there is one.
var first := {}

var _scene: Node
var _request: Dictionary
## The indices of the request's signs that some node has.
var _found := {}
## A {"node", "sign"} for each property that is watched.
var _properties: Array[Dictionary] = []
## The [node's id, sign's index] of all that is listened to.
var _heard := {}
## The [script, sign's index] of each script that gives a guard one of the signs' properties.
var _guard_scripts := {}


## Listens from before any node is ready. A property may last only until the game pauses or ends the
## scene, so it is read then too.
func _init(tree: SceneTree, request: Dictionary) -> void:
	_scene = tree.current_scene
	_request = request
	tree.node_added.connect(_listen_to)
	tree.node_removed.connect(poll.unbind(1))
	tree.physics_frame.connect(poll)
	tree.process_frame.connect(poll)


## Looks at every node again, since a script may name a node or give it a script after adding it.
func listen(tree: SceneTree) -> void:
	for node: Node in Space.subtree(tree.root):
		_listen_to(node)


## Returns the index of a sign that no node has, or -1.
func missing_sign() -> int:
	for index: int in _request.signs.size():
		if not index in _found:
			return index
	return -1


func poll() -> void:
	for watched: Dictionary in _properties:
		if is_instance_valid(watched.node) and watched.node.is_inside_tree():
			var sign: Dictionary = _request.signs[watched.sign]
			if _means_detected(watched.node.get(sign.property), sign.equals):
				_note(watched.node, watched.sign)


func _means_detected(value: Variant, equals: Array) -> bool:
	if equals.is_empty():
		return true if value else false
	var is_equal := func(wanted: Variant) -> bool:
		var is_a_number := value is int or value is float
		return value == wanted if is_a_number and wanted is float else str(value) == str(wanted)
	return equals.any(is_equal)


func _listen_to(node: Node) -> void:
	for index: int in _request.signs.size():
		var sign: Dictionary = _request.signs[index]
		var has_it: bool = node.has_signal(sign.signal) if sign.signal else sign.property in node
		if not has_it or [node.get_instance_id(), index] in _heard or not _is_meant(node, index):
			continue
		_heard[[node.get_instance_id(), index]] = true
		_found[index] = true
		if sign.signal:
			var is_named := func(it: Dictionary) -> bool: return it.name == sign.signal
			var count: int = node.get_signal_list().filter(is_named)[0].args.size()
			# Callables that differ only in what is bound count as one, so each gets a lambda.
			var note := func() -> void: _note(node, index)
			node.connect(sign.signal, note.unbind(count) if count > 0 else note)
		else:
			_properties.append({"node": node, "sign": index})
			if _guard_of(node) >= 0:
				for script: Script in _scripts_with(node, sign.property):
					_guard_scripts[[script, index]] = true


## Whether the sign's `on` takes in the node. It is "guards", "player", "any" or a name's pattern.
func _is_meant(node: Node, index: int) -> bool:
	var on: String = _request.signs[index].on
	match on:
		"any":
			return true
		"player":
			return _is_within(node, _request.player)
		"guards":
			return _guard_of(node) >= 0 or _may_be_a_missing_guard(node, index)
	return node.name.matchn(on)


## The level may lack one of the game's guards. A property's name may be a common word such as
## "state", so it counts only if it comes from a script that a known guard has too.
func _may_be_a_missing_guard(node: Node, index: int) -> bool:
	var sign: Dictionary = _request.signs[index]
	if _is_within(node, _request.player):
		return false
	if sign.signal:
		return not ClassDB.class_has_signal(node.get_class(), sign.signal)
	var is_a_guards := func(script: Script) -> bool: return [script, index] in _guard_scripts
	return _scripts_with(node, sign.property).any(is_a_guards)


func _scripts_with(node: Node, property: String) -> Array:
	var is_named := func(it: Dictionary) -> bool: return it.name == property
	var has_it := func(it: Script) -> bool: return it.get_script_property_list().any(is_named)
	return Values.scripts_of(node).filter(has_it)


func _is_within(node: Node, path: String) -> bool:
	var holder := _scene.get_node_or_null(path) if is_instance_valid(_scene) else null
	return holder != null and (holder == node or holder.is_ancestor_of(node))


## Returns the index of the innermost guard that the node is part of, or -1.
func _guard_of(node: Node) -> int:
	for index: int in range(_request.guards.size() - 1, -1, -1):
		if _is_within(node, _request.guards[index].node):
			return index
	return -1


func _note(node: Node, sign: int) -> void:
	if first.is_empty():
		var guard := _guard_of(node)
		first = {"by": _request.guards[guard].id if guard >= 0 else str(node.name), "sign": sign}
