extends Node
## The base class of the add-on's tests. It loads the example courtyard in 2D or 3D. Tests give
## lengths in metres, so that the same test runs in both scenes.

const FloorPlane := preload("res://addons/ghostrun/inner/floor_plane.gd")
const DIMENSIONS: Array[String] = ["2d", "3d"]
## The length of a physics frame, in seconds.
const TICK := 1.0 / 60.0

var scene: Node
var level: GhostrunLevel


## Loads the courtyard, but does not add it to the tree. A test can change the scene and then call
## begin().
func prepare(dimension: String) -> void:
	if scene != null:
		scene.free()
	scene = load("res://courtyard_%s.tscn" % dimension).instantiate()
	level = scene.get_node("GhostrunLevel")
	scene.get_node("Player/Sneak").free()


## Adds the scene to the tree, and waits for the level to start.
func begin() -> void:
	add_child(scene)
	await get_tree().process_frame


## Like begin(), but returns why the level fails to start. Error logging is off meanwhile, because a
## logged error would fail the test.
func failure() -> String:
	var reasons := []
	level.failed.connect(reasons.append)
	Engine.print_error_messages = false
	await begin()
	Engine.print_error_messages = true
	return "".join(reasons)


## Converts a position in metres to the scene's floor plane.
func at(x: float, y: float) -> Vector2:
	return Vector2(x, y) if scene is Node3D else Vector2(36.0, 18.0) + Vector2(x, y) * metre()


## Returns the length of a metre in the scene's units.
func metre() -> float:
	return 1.0 if scene is Node3D else 36.0


## Returns the GhostrunGuard under the node with this name.
func guard(node_name: String) -> GhostrunGuard:
	return scene.get_node(node_name + "/GhostrunGuard")


func put(node: String, place: Vector2) -> void:
	FloorPlane.move(scene.get_node(node), place)


func position_of(node: String) -> Vector2:
	return FloorPlane.position_of(scene.get_node(node))


## Moves the player with the engine's physics, so as to reach a step of a plan on time.
func walk(step: Dictionary) -> void:
	var player := level.player
	while level.get_time() < step.t:
		var velocity: Vector2 = (
			(step.at - position_of("Player")) / maxf(step.t - level.get_time(), TICK)
		)
		player.velocity = Vector3(velocity.x, 0.0, velocity.y) if player is Node3D else velocity
		player.move_and_slide()
		await get_tree().physics_frame


## Returns an array that collects the signal's argument each time that it is emitted, or true for a
## signal with no argument.
func record(event: Signal) -> Array:
	var emissions := []
	event.connect(func(detail: Variant = true) -> void: emissions.append(detail))
	return emissions


## Waits up to [param seconds] for the condition. Returns whether it became true.
func until(condition: Callable, seconds: float) -> bool:
	for _frame in roundi(seconds / TICK):
		if condition.call():
			return true
		await get_tree().physics_frame
	return false


func wait(seconds: float) -> void:
	await until(func() -> bool: return false, seconds)
