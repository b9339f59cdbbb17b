## Loads the scene that query.json names, and asks Godot's physics whether each point of the query
## is inside a collider. It writes the answers to hits.json, for against_godot.py.
extends SceneTree


func _initialize() -> void:
	var query: Dictionary = JSON.parse_string(FileAccess.get_file_as_string("res://query.json"))
	var scene: Node = (load(query.scene) as PackedScene).instantiate()
	root.add_child(scene)
	for _frame: int in 5:
		await physics_frame
	var hits: Array[bool] = []
	for point: Array in query.points:
		var at := Vector2(point[0], point[1])
		hits.append(_hits_3d(at) if scene is Node3D else _hits_2d(at, query.mask))
	FileAccess.open("res://hits.json", FileAccess.WRITE).store_string(JSON.stringify(hits))
	quit()


func _hits_2d(at: Vector2, mask: int) -> bool:
	var probe := PhysicsPointQueryParameters2D.new()
	probe.position = at
	probe.collision_mask = mask
	return not root.world_2d.direct_space_state.intersect_point(probe, 1).is_empty()


## Casts a ray down through the importer's default height band, from 1.7 m to 0.3 m.
func _hits_3d(at: Vector2) -> bool:
	var probe := PhysicsRayQueryParameters3D.create(
		Vector3(at.x, 1.7, at.y), Vector3(at.x, 0.3, at.y)
	)
	probe.hit_from_inside = true
	return not root.world_3d.direct_space_state.intersect_ray(probe).is_empty()
