extends RefCounted
## Listens for the game's own sign that the player has been detected: a signal or a property.

const Space := preload("space.gd")

## The first detection, as {"by", "sign"}. It is empty until there is one.
var first := {}

var _scene: Node
var _request: Dictionary
## The indices of the request's signs that some node has.
var _found := {}
## A {"node", "sign"} for each property that is watched.
var _properties: Array[Dictionary] = []


func _init(tree: SceneTree, request: Dictionary) -> void:
	_scene = tree.current_scene
	_request = request


## Starts to listen to the nodes of the tree, and to any that are added later.
func listen(tree: SceneTree) -> void:
	for node: Node in Space.subtree(tree.root):
		_listen_to(node)
	tree.node_added.connect(_listen_to)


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
		if sign.signal != null and node.has_signal(sign.signal) and _is_meant(node, sign.on):
			var is_named := func(it: Dictionary) -> bool: return it.name == sign.signal
			var count: int = node.get_signal_list().filter(is_named)[0].args.size()
			# Callables that differ only in what is bound count as one, so each gets a lambda.
			var note := func() -> void: _note(node, index)
			node.connect(sign.signal, note.unbind(count) if count > 0 else note)
			_found[index] = true
		elif sign.property != null and sign.property in node and _is_meant(node, sign.on):
			_properties.append({"node": node, "sign": index})
			_found[index] = true


## Whether [param on] takes in the node. It is "guards", "player", "any" or a pattern for a name.
func _is_meant(node: Node, on: String) -> bool:
	match on:
		"any":
			return true
		"player":
			return _is_within(node, _request.player)
		"guards":
			return _guard_of(node) >= 0
	return node.name.matchn(on)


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
