extends RefCounted
## Notices when the solid things of a scene appear, vanish, move or stop colliding.

const Space := preload("space.gd")
const ALL_LAYERS := 0xffffffff

var _scene: Node
## The solid nodes that are in the scene, or have been. Each has its last known state.
var _states := {}
## The path of each of those nodes, which outlives the node.
var _paths := {}


func _init(tree: SceneTree) -> void:
	_scene = tree.current_scene
	for node: Node in Space.subtree(_scene):
		_watch(node)
	tree.node_added.connect(_watch)


## Returns a {"path", "change", "is_fixed", "layers"} for each change since the last call.
func changes() -> Array[Dictionary]:
	var found: Array[Dictionary] = []
	for id: int in _states.keys():
		var node := instance_from_id(id) as Node
		var state: Variant = _state_of(node) if node != null and node.is_inside_tree() else null
		var before: Variant = _states[id]
		if state != before:
			var change := "changes" if state != null else "vanishes"
			found.append({"change": "appears" if before == null else change}.merged(_paths[id]))
		_states[id] = state
		if state == null:
			_states.erase(id)
	return found


func _watch(node: Node) -> void:
	var is_a_map := node is TileMapLayer or node is GridMap or node.is_class("TileMap")
	if (is_a_map or Space.is_a_body(node) or node is CSGShape3D) and _scene.is_ancestor_of(node):
		var is_static := node.get_class().begins_with("StaticBody")
		_states[node.get_instance_id()] = null
		_paths[node.get_instance_id()] = {
			"path": str(_scene.get_path_to(node)),
			"is_fixed": is_static or not Space.is_a_body(node),
			"layers": node.collision_layer if "collision_layer" in node else ALL_LAYERS,
		}


## Returns a value that changes whenever the way in which the node collides does.
func _state_of(node: Node) -> Array:
	# A body that rests on the floor trembles by far less than this.
	var grain := 0.01 if node is Node3D else 0.5
	var pose := Space.columns(node.global_transform)
	var state := [node.get("collision_layer"), node.can_process(), node.get("use_collision")]
	for index: int in pose.size():
		state.append(snappedf(pose[index], grain if index >= 9 else 0.01))
	if Space.is_a_body(node):
		for id: int in node.get_shape_owners():
			state.append([node.is_shape_owner_disabled(id), node.shape_owner_get_transform(id)])
	elif node is TileMapLayer:
		var collides: bool = node.enabled and node.collision_enabled and node.tile_set != null
		if not collides or node.tile_set.get_physics_layers_count() == 0:
			return []
		state.append(hash(node.tile_map_data))
	elif node is GridMap:
		state.append(hash(node.get_used_cells()))
	return state
